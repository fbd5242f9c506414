"""nextcord keeps the gateway connection alive. We take its events raw, so it builds no objects and caches nothing."""

from collections.abc import Callable
from typing import Any

import nextcord

from tomori.discord.events import Payload

INTENTS = nextcord.Intents(guilds=True, members=True, guild_messages=True, dm_messages=True, message_content=True)

# nextcord needs these to know that it is connected.
KEPT_EVENTS = ("READY", "RESUMED")

Parser = Callable[[Payload], object]


def make_client(parsers: dict[str, Parser], *, sharded: bool) -> nextcord.Client:
    client_class = nextcord.AutoShardedClient if sharded else nextcord.Client
    client = client_class(intents=INTENTS, max_messages=None, chunk_guilds_at_startup=False, guild_ready_timeout=0.1)

    async def skip_command_sync() -> None:
        """nextcord's own handler would delete every command that was not declared through it."""

    client.on_connect = skip_command_sync  # type: ignore[method-assign]
    theirs: dict[str, Any] = client._connection.parsers
    kept = {name: _both(theirs[name], parsers[name]) for name in KEPT_EVENTS}
    theirs.clear()
    theirs.update(parsers | kept)
    return client


def _both(first: Parser, second: Parser) -> Parser:
    return lambda payload: (first(payload), second(payload))


async def request_member_list(client: nextcord.Client, server_id: int) -> None:
    await client._get_websocket(server_id).request_chunks(server_id, query="", limit=0)


async def intents_not_enabled(client: nextcord.Client) -> list[str]:
    """By the names that they have in Discord's developer portal."""
    application: dict[str, Any] = dict(await client.http.application_info())
    flags = application.get("flags", 0)
    # Each has one flag for verified applications and one for the rest.
    needed = {"Server Members Intent": 1 << 14 | 1 << 15, "Message Content Intent": 1 << 18 | 1 << 19}
    return [name for name, bits in needed.items() if not flags & bits]
