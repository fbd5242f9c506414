"""What the Agent Builder's pages share."""

from django.http import HttpResponse
from django.shortcuts import render

from commands import agents
from tomori.teams.access import team_for
from tomori.teams.models import Team
from tomori.web.pages import SignedInRequest


def team_to_build(request: SignedInRequest, slug: str) -> Team:
    """Every teammate may look."""
    team = team_for(request.user, slug)
    if request.method == "POST":
        agents.require_builder(request.user, team)
    return team


def builder_page(request: SignedInRequest, template: str, team: Team, **context: object) -> HttpResponse:
    context |= {"team": team, "may_build": agents.may_build(request.user, team)}
    return render(request, f"commands/{template}.html", context, status=400 if request.method == "POST" else 200)
