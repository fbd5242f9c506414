"""Which Discord to talk to: the real one, with the token in use, or the sandbox that runs beside it."""

from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings

from tomori.core.masking import pasted_secrets
from tomori.discord.http import Connection
from tomori.discord.models import BotToken


@dataclass(frozen=True)
class HostedSandbox:
    connection: Connection
    pluralkit_url: str
    # Whether the id of a server, a channel or an account is one of its own.
    has_id: Callable[[int], bool]


# Set while this process hosts one.
hosted_sandboxes: list[HostedSandbox] = []


def discord_connection() -> Connection | None:
    """A pasted token is read each time, so that every process follows a change with no restart."""
    if (pasted := BotToken.in_use()) is None:
        return Connection.from_settings()
    pasted_secrets.add(pasted.token)
    return Connection(pasted.token, settings.DISCORD_API_URL, token_number=pasted.pk)


def has_token() -> bool:
    return discord_connection() is not None


def connections_here() -> list[Connection]:
    """Those that this process can use."""
    return [*filter(None, [discord_connection()]), *(each.connection for each in hosted_sandboxes)]


def sandbox_for(discord_id: int) -> HostedSandbox | None:
    """The sandbox, if it is the one to ask about this server, channel or account. With no token it always is."""
    return next((each for each in hosted_sandboxes if each.has_id(discord_id) or not has_token()), None)


def is_in_sandbox(discord_id: int) -> bool:
    return any(each.has_id(discord_id) for each in hosted_sandboxes) or not has_token()
