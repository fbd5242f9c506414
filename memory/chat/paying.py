"""Whose key a turn uses: the speaker's own, else the team's if its owner allows that, else the platform's."""

from dataclasses import replace

from django.utils.translation import gettext as _

from tomori.accounts.models import HostAccount
from tomori.llm.calls import Endpoint, ModelError
from tomori.llm.endpoints import endpoint_for, origin_of, platform_endpoint
from tomori.llm.models import Payer, TeamEndpoint
from tomori.servers.models import Server


def endpoint_for_chat(account_id: int, server: Server | None) -> Endpoint:
    account = HostAccount.objects.filter(pk=account_id).first()
    if account and account.key and account.key_origin == origin_of(platform_endpoint().base_url):
        return replace(endpoint_for(None), key=account.key, payer=Payer.HOST)
    return endpoint_for_server(server)


def endpoint_for_server(server: Server | None) -> Endpoint:
    if server and TeamEndpoint.objects.filter(team=server.team_id or 0, use_for_chat=True).exists():
        return endpoint_for(server.team)
    platform = platform_endpoint()
    if not platform.base_url or not platform.model:
        raise ModelError(
            _(
                "No model is set for chat. The operator can set the platform's model, or the team's owner can set "
                "one under “Assistant model” and allow it for the bot's chat."
            )
        )
    return platform
