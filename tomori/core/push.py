"""Tells open pages that something changed. An event holds only what every teammate may read."""

import asyncio
import logging
from typing import Any

from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.db import transaction

from tomori.core.loops import background_loop

logger = logging.getLogger(__name__)

SEND_SECONDS = 2

_missed: set[str] = set()
_catching_up: dict[str, asyncio.Task[None]] = {}


def team_group(team_id: int) -> str:
    return f"team.{team_id}"


def announce(team_id: int | None, topic: str, **content: Any) -> None:
    """Once the transaction commits, tell the team's pages."""
    if team_id is not None:
        event = {"type": "forward", "event": {"topic": topic, **content}}
        transaction.on_commit(lambda: send_to_group(team_group(team_id), event))


def send_to_group(group: str, message: dict[str, Any]) -> None:
    """Never raises: what was announced is in the database, and its readers catch up without the push."""
    # One lasting loop keeps its Redis connection; async_to_sync would open a new one for every event.
    asyncio.run_coroutine_threadsafe(_send(group, message), background_loop("announcer")).result()


async def _send(group: str, message: dict[str, Any]) -> None:
    # A group that missed an event will reread everything anyway, so the caller need not wait for Redis to fail again.
    if group in _catching_up:
        _missed.add(group)
    elif not await _try_sending(group, message) and message["type"] == "forward" and group not in _catching_up:
        _missed.add(group)
        _catching_up[group] = asyncio.create_task(_catch_up(group))


async def _try_sending(group: str, message: dict[str, Any]) -> bool:
    try:
        await asyncio.wait_for(get_channel_layer().group_send(group, message), SEND_SECONDS)
    except Exception as error:
        logger.warning("Could not push to %s: %r", group, error)
        return False
    return True


async def _catch_up(group: str) -> None:
    """Once Redis is back, have the pages read everything again, as they do on connecting."""
    while group in _missed:
        await asyncio.sleep(SEND_SECONDS)
        _missed.remove(group)
        if not await _try_sending(group, {"type": "forward", "event": {"topic": "connected"}}):
            _missed.add(group)
    del _catching_up[group]


class EmbeddedChannelLayer(InMemoryChannelLayer):  # type: ignore[misc]
    """The stock layer is not thread-safe, so sends are handed to the loop on which the websockets live."""

    loop: asyncio.AbstractEventLoop | None = None

    async def group_add(self, group: str, channel: str) -> None:
        self.loop = asyncio.get_running_loop()
        await super().group_add(group, channel)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        if self.loop and self.loop.is_running():
            asyncio.run_coroutine_threadsafe(super().group_send(group, message), self.loop)
