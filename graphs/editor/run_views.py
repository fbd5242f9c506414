from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from graphs.editor.flags import flagged_cards
from graphs.runtime import runlog
from tomori.core.errors import Refused
from tomori.servers.access import may_edit, server_for
from tomori.web.api import MAX_ID
from tomori.web.pages import SignedInRequest

RUNS_A_PAGE = 25


class RunSearch(forms.Form):
    member = forms.CharField(required=False, max_length=100)
    failed = forms.BooleanField(required=False)
    before = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)


def run_log(request: SignedInRequest, server_id: int) -> HttpResponse:
    server, form = server_for(request.user, server_id), RunSearch(request.GET)
    if not form.is_valid():
        raise Refused(_("Search by a name or an id of at most 100 characters."))
    search, for_editor = form.cleaned_data, may_edit(request.user, server)
    runs = runlog.find_runs(server, member=search["member"], failed=search["failed"], for_editor=for_editor)
    found = runlog.entries(
        server, runs.filter(pk__lt=search["before"] or MAX_ID), RUNS_A_PAGE + 1, for_editor=for_editor
    )
    context = {
        "server": server,
        "search": search,
        "entries": found[:RUNS_A_PAGE],
        "older": found[RUNS_A_PAGE - 1].run.pk if len(found) > RUNS_A_PAGE else None,
        "backlog": server.backlog.count(),
        "flags": flagged_cards(server),
    }
    return render(request, "graphs/run_log.html", context)
