"""What is wrong with the installation, for the top of every page."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from tomori.discord.connections import has_token
from tomori.installation.held import count_held
from tomori.installation.models import Installation
from tomori.servers.models import Server


@dataclass(frozen=True)
class Notice:
    tone: str
    text: str
    link: str = ""
    url: str = ""


def token_is_missing() -> bool:
    """The bot then serves the sandbox, and real servers get nothing."""
    return not has_token() and Server.objects.filter(is_sandbox=False, has_bot=True).exists()


def missing_token_text() -> str:
    return _(
        "The bot is offline in its Discord servers, because DISCORD_TOKEN is not set. The operator must paste a token "
        "under Connect Discord, or delete those servers in the staff admin."
    )


def notices_for(request: HttpRequest, server: Server | None) -> Iterator[Notice]:
    if token_is_missing():
        yield Notice("error", missing_token_text())
    if server and server.shadow_since and request.path != (url := reverse("shadow_mode", args=[server.pk])):
        text = _("Shadow mode: the bot gives no role here, and posts nothing by itself.")
        yield Notice("info", text, _("See the report"), url)
    is_operator = getattr(getattr(request, "user", None), "is_superuser", False)
    if not is_operator and not server:
        return
    installation = Installation.current()
    if is_operator and not installation.locked_key and request.path != (url := reverse("backup_passphrase")):
        text = _("Without a backup passphrase, a backup cannot bring back memories or API keys if this disk is lost.")
        yield Notice("warning", text, _("Choose a passphrase"), url)
    if server and installation.restored_at and request.path != (url := reverse("held", args=[server.pk])):
        yield from _held_notice(server, url)


def _held_notice(server: Server, url: str) -> Iterator[Notice]:
    if count := count_held(server):
        text = _("Actions that were pending in the restored backup are on hold: %(count)d.") % {"count": count}
        yield Notice("warning", text, _("Send or drop them"), url)
