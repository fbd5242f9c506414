"""Whose key a turn uses: the speaker's own, else the team's if its owner allows that, else the platform's."""

from dataclasses import replace

from django.utils.translation import gettext as _

from tomori.accounts.models import HostAccount
from tomori.llm.calls import Endpoint, EndpointRefused, ModelError
from tomori.llm.endpoints import endpoint_for, origin_of, platform_endpoint, require_allowed
from tomori.llm.models import Payer, TeamEndpoint
from tomori.llm.refusals import is_about_the_key, is_out_of_credit
from tomori.servers.models import Server


class OwnKeyUnusable(ModelError):
    """Someone who meant to pay for their own chat is not answered at another's cost."""


def is_the_keys_fault(error: ModelError) -> bool:
    if isinstance(error, EndpointRefused):
        return is_about_the_key(error) or is_out_of_credit(error)
    return isinstance(error, OwnKeyUnusable)


def endpoint_for_chat(account_id: int, server: Server | None) -> Endpoint:
    account = HostAccount.objects.filter(pk=account_id).first()
    if not (account and account.key):
        return endpoint_for_server(server)
    platform = platform_endpoint()
    if account.key_origin != origin_of(platform.base_url) or not platform.model:
        raise OwnKeyUnusable(_("A member's own key was saved for another address than the platform's."))
    return replace(platform, key=account.key, payer=Payer.HOST)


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
    require_allowed(platform, platform)
    return platform


def why_chat_has_no_model(server: Server) -> str:
    try:
        endpoint_for_server(server)
    except ModelError as error:
        return str(error)
    return ""
