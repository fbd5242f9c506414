"""Reads from Discord, and shows typing, from ordinary threads such as a Celery task's. Raises `DiscordError`."""

import asyncio
import contextlib
import threading
from typing import Any

from django.utils import timezone

from tomori.discord.connections import discord_connection, sandbox_for
from tomori.discord.events import Message, Payload
from tomori.discord.http import Connection, DiscordError, Http

TIMEOUT_SECONDS = 15
MAX_PINS, PINS_A_PAGE = 250, 50

ClientOnLoop = tuple[Http, asyncio.AbstractEventLoop]

# The bot worker lends its own client where it runs in this process, so that both share one rate limiter.
clients: list[ClientOnLoop] = []
_opening = threading.Lock()


def recent_messages(channel_id: int, *, limit: int = 50, before: int | None = None) -> list[Message]:
    """Oldest first. Unlike gateway events, these carry no server id and no nicknames or roles."""
    query = {"limit": limit} | ({"before": before} if before else {})
    payloads = _request("GET", "/channels/{channel_id}/messages", query=query, channel_id=channel_id)
    return sorted((Message.from_payload(payload, timezone.now()) for payload in payloads), key=lambda m: m.id)


def pinned_messages(channel_id: int) -> list[Message]:
    """Oldest first."""
    items: list[Payload] = []
    for _page in range(MAX_PINS // PINS_A_PAGE):
        query = {"limit": PINS_A_PAGE} | ({"before": items[-1]["pinned_at"]} if items else {})
        page = _request("GET", "/channels/{channel_id}/messages/pins", query=query, channel_id=channel_id)
        items += page["items"]
        if not page["has_more"]:
            break
    return sorted((Message.from_payload(item["message"], timezone.now()) for item in items), key=lambda m: m.id)


def fetch_message(channel_id: int, message_id: int) -> Message:
    payload = _request(
        "GET", "/channels/{channel_id}/messages/{message_id}", channel_id=channel_id, message_id=message_id
    )
    return Message.from_payload(payload, timezone.now())


def show_typing(channel_id: int) -> None:
    """Lasts ten seconds. It is a courtesy, so nobody waits for it and a failure is ignored."""
    with contextlib.suppress(DiscordError):
        http, loop = _client(channel_id)
        typing = http.request("POST", "/channels/{channel_id}/typing", max_wait=0, channel_id=channel_id)
        asyncio.run_coroutine_threadsafe(typing, loop)


def _request(method: str, path: str, **options: Any) -> Any:
    http, loop = _client(options.get("channel_id") or options["guild_id"])
    request = asyncio.run_coroutine_threadsafe(http.request(method, path, **options), loop)
    try:
        return request.result(TIMEOUT_SECONDS)
    except TimeoutError as error:
        request.cancel()
        raise DiscordError("Discord did not answer in time") from error


def _client(about_id: int) -> ClientOnLoop:
    connection = sandbox.connection if (sandbox := sandbox_for(about_id)) else discord_connection()
    if connection is None:
        raise DiscordError("The bot is not connected")
    with _opening:
        fitting = [each for each in list(clients) if each[0].connection == connection]
        if not fitting:
            clients.append(opened := _open_own_client(connection))
        return fitting[-1] if fitting else opened


def _open_own_client(connection: Connection) -> ClientOnLoop:
    async def connect() -> Http:
        return Http(connection)

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="discord-rest", daemon=True).start()
    return asyncio.run_coroutine_threadsafe(connect(), loop).result(), loop
