from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from tomori.core.errors import Conflict, NotAllowed
from tomori.discord.checklist import checklist
from tomori.discord.models import BotStatus, BotToken
from tomori.discord.tokens import TokenForm, remove_token
from tomori.servers.claims import claimable_servers
from tomori.teams.access import owned_team_for, team_for
from tomori.teams.models import Team
from tomori.web.pages import SignedInRequest


def connect(request: SignedInRequest, slug: str) -> HttpResponse:
    if request.method == "POST":
        owned_team_for(request.user, slug)
        BotStatus.objects.exclude(state=BotStatus.State.CONNECTED).update(retry_requested=True)
        messages.info(request, _("Trying again."))
        return redirect("connect_discord", slug)
    return _checklist_page(request, team_for(request.user, slug), TokenForm())


@require_POST
@sensitive_post_parameters()
def token(request: SignedInRequest, slug: str) -> HttpResponse:
    team = team_for(request.user, slug)
    if not request.user.is_superuser:
        raise NotAllowed(_("Only the operator can do this."))
    if "remove" in request.POST:
        remove_token()
        messages.success(request, _("The token is removed."))
        return redirect("connect_discord", slug)
    if settings.DISCORD_TOKEN:
        raise Conflict(_("The token comes from DISCORD_TOKEN. To paste one here, unset that and restart Tomori."))
    if not (form := TokenForm(request.POST)).is_valid():
        return _checklist_page(request, team, form)
    messages.success(request, _("The token of %(name)s is saved, and the bot is connecting.") % {"name": form.save()})
    return redirect("connect_discord", slug)


def _checklist_page(request: SignedInRequest, team: Team, form: TokenForm) -> HttpResponse:
    claimable = claimable_servers(request.user)
    context = {
        "team": team,
        "claimable": claimable,
        "steps": checklist(team, claimable=claimable),
        "token_form": form,
        "pasted": BotToken.objects.defer("token").last(),
        "is_from_environment": bool(settings.DISCORD_TOKEN),
    }
    return render(request, "discord/connect.html", context)
