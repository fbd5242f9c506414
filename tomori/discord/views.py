from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from tomori.discord.checklist import checklist
from tomori.discord.models import BotStatus
from tomori.servers.claims import claimable_servers
from tomori.teams.access import owned_team_for, team_for
from tomori.web.pages import SignedInRequest


def connect(request: SignedInRequest, slug: str) -> HttpResponse:
    if request.method == "POST":
        owned_team_for(request.user, slug)
        BotStatus.objects.exclude(state=BotStatus.State.CONNECTED).update(retry_requested=True)
        messages.info(request, _("Trying again."))
        return redirect("connect_discord", slug)
    team = team_for(request.user, slug)
    claimable = claimable_servers(request.user)
    context = {"team": team, "claimable": claimable, "steps": checklist(team, claimable=claimable)}
    return render(request, "discord/connect.html", context)
