from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tomori.sandbox.hosting import add_sandbox_server, running_sandbox
from tomori.servers.access import may_edit, server_for
from tomori.teams.access import owned_team_for
from tomori.web.pages import SignedInRequest


def chat(request: SignedInRequest, server_id: int) -> HttpResponse:
    server = server_for(request.user, server_id)
    if not server.is_sandbox:
        raise Http404
    running_sandbox()
    props = {"server": str(server.pk), "canEdit": may_edit(request.user, server)}
    return render(request, "sandbox/chat.html", {"server": server, "props": props})


@require_POST
def add(request: SignedInRequest, slug: str) -> HttpResponse:
    add_sandbox_server(owned_team_for(request.user, slug))
    return redirect("team", slug)
