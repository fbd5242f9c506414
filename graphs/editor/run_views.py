from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from graphs.editor.flags import flagged_cards
from graphs.editor.links import editor_url
from graphs.editor.run_forms import AlertForm, RunSearch
from graphs.editor.run_page import run_props
from graphs.models import AlertChannel
from graphs.runtime import alerts, runlog
from graphs.runtime.failed_runs import UnseenFailures
from graphs.runtime.missing_runs import what_stops_runs, why_nothing_was_found
from graphs.runtime.run_search import Search
from tomori.core.errors import Refused
from tomori.saving.forms import one_save_at_a_time
from tomori.servers.access import may_edit, require_edit, server_for
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of
from tomori.web.pages import SignedInRequest

RUNS_A_PAGE = 25


@one_save_at_a_time
def run_log(request: SignedInRequest, server_id: int) -> HttpResponse:
    server = server_for(request.user, server_id)
    snapshot, chosen = snapshot_of(server), AlertChannel.objects.filter(server=server).select_related("item").first()
    posted = request.POST if request.method == "POST" else None
    form = AlertForm(posted, request=request, snapshot=snapshot, chosen=chosen.channel_id if chosen else None)
    if form.is_bound:
        require_edit(request.user, server)
    if form.is_valid():
        alerts.choose_channel(server, form.cleaned_data["channel"], by=request.user)
        form.record_author()
        messages.success(request, _("Saved."))
        return redirect(request.get_full_path())
    context = {
        "server": server,
        "backlog": server.backlog.count(),
        "flags": flagged_cards(server),
        "alert_form": form,
        "alert_channel": chosen and snapshot.channel_name(chosen.channel_id),
        "alert_trouble": chosen and alerts.trouble_with(chosen, snapshot),
    }
    return render(request, "graphs/run_log.html", context | _listing(request, server))


def _listing(request: SignedInRequest, server: Server) -> dict[str, Any]:
    form = RunSearch(request.GET)
    if not form.is_valid():
        raise Refused(
            _("Search by a name or an id of at most 100 characters.")
            if "member" in form.errors
            else _("This address is not one of the run log's. Open the run log from the menu.")
        )
    asked = form.cleaned_data
    graph = get_object_or_404(server.graphs, pk=asked["graph"]) if asked["graph"] else None
    search = Search(
        server, asked["member"], graph, asked["card"], asked["failed"], asked["since"], may_edit(request.user, server)
    )
    unseen = UnseenFailures(request.user, server.pk)
    page = runlog.page_of(search, RUNS_A_PAGE, asked["before"])
    lists_failures = (search.failed or search.failed_since) and not (search.name or graph or search.card)
    if shows_unseen := lists_failures or unseen.are_all_among([each.run.pk for each in page.entries if each.run]):
        unseen.mark_seen()
    causes = what_stops_runs(search) if search.name or graph or not page.entries else []
    return {
        "search": search,
        "graphs": server.graphs.order_by("-kind", "-is_first", "name"),
        "editor_url": graph and editor_url(graph),
        "entries": page.entries,
        "older": page.older and str(page.older),
        "is_first_page": asked["before"] is None,
        "new_since": unseen.since,
        "has_unseen_elsewhere": not shows_unseen,
        "causes": causes,
        "why_empty": [] if page.entries else why_nothing_was_found(search, is_stopped=bool(causes)),
    }


def one_run(request: SignedInRequest, server_id: int, run_id: int) -> HttpResponse:
    server = server_for(request.user, server_id)
    unseen, run = (
        UnseenFailures(request.user, server.pk),
        get_object_or_404(runlog.with_details(server.graph_runs.all()), pk=run_id),
    )
    if unseen.are_all_among([run.pk]):
        unseen.mark_seen()
    props = run_props(run, snapshot_of(server), for_editor=may_edit(request.user, server))
    return render(request, "graphs/run.html", {"server": server, "props": props})
