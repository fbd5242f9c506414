"""Tells open pages that something changed. Events carry ids only: a page then reads the API, which checks rights."""

import asyncio
import logging
from typing import Any

from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.db import transaction

from tomori.loops import background_loop

logger = logging.getLogger(__name__)

SEND_SECONDS = 2


def team_group(team_id: int) -> str:
    return f"team.{team_id}"


def announce(team_id: int | None, topic: str, **ids: int | str | None) -> None:
    """Once the transaction commits, tell the team's pages."""
    if team_id is not None:
        event = {"type": "forward", "event": {"topic": topic, **ids}}
        transaction.on_commit(lambda: send_to_group(team_group(team_id), event))


def send_to_group(group: str, message: dict[str, Any]) -> None:
    """Never raises: what was announced is in the database, and its readers catch up without the push."""
    # One lasting loop keeps its Redis connection; async_to_sync would open a new one for every event.
    sending = asyncio.run_coroutine_threadsafe(
        get_channel_layer().group_send(group, message), background_loop("announcer")
    )
    try:
        sending.result(SEND_SECONDS)
    except Exception as error:
        sending.cancel()
        logger.warning("Could not push to %s: %r", group, error)


class EmbeddedChannelLayer(InMemoryChannelLayer):  # type: ignore[misc]
    """The stock layer is not thread-safe, so sends are handed to the loop on which the websockets live."""

    loop: asyncio.AbstractEventLoop | None = None

    async def group_add(self, group: str, channel: str) -> None:
        self.loop = asyncio.get_running_loop()
        await super().group_add(group, channel)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        if self.loop and self.loop.is_running():
            asyncio.run_coroutine_threadsafe(super().group_send(group, message), self.loop)
