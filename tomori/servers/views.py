from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tomori.llm.endpoints import why_no_model
from tomori.sandbox.hosting import is_running
from tomori.servers.access import server_for
from tomori.servers.claims import claim_server, claimable_servers, release_server
from tomori.servers.home import home_of
from tomori.teams.access import require_owner, team_for
from tomori.web.pages import SignedInRequest


def servers(request: SignedInRequest, slug: str) -> HttpResponse:
    team = team_for(request.user, slug)
    ours = list(team.servers.all())
    context = {
        "team": team,
        "servers": ours,
        "claimable": claimable_servers(request.user),
        "has_model": why_no_model(team) is None,
        "sandbox_runs": is_running(),
        "has_sandbox": any(server.is_sandbox for server in ours),
        "is_owner": team.owner_id == request.user.pk,
    }
    return render(request, "servers/servers.html", context)


def server(request: SignedInRequest, server_id: int) -> HttpResponse:
    shown = server_for(request.user, server_id)
    return render(request, "servers/home.html", {"server": shown, **home_of(shown)})


@require_POST
def claim(request: SignedInRequest, slug: str, server_id: int) -> HttpResponse:
    claimed = claim_server(server_id, team_for(request.user, slug), by=request.user)
    messages.success(request, _("%(server)s now belongs to your team.") % {"server": claimed})
    return redirect("server", claimed.pk)


@require_POST
def release(request: SignedInRequest, server_id: int) -> HttpResponse:
    released = server_for(request.user, server_id)
    require_owner(request.user, released.team)
    release_server(released)
    return redirect("home")
