"""Sends the outbox's items, from the bot worker's loop."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

from tomori.discord import outbox, outbox_leases, outbox_requests, provisional_ids
from tomori.discord.http import OPENING_DMS_TOO_FAST, DiscordError, Http
from tomori.discord.models import OutboxItem

logger = logging.getLogger(__name__)

# A wake-up can be lost, and a timed item has none.
POLL_SECONDS = 0.5
# After this long with nothing to send.
IDLE_AFTER_SECONDS, IDLE_POLL_SECONDS = 30, 2
# How many of the bot's database threads the outbox may use. The rest stay free for commands.
DATABASE_THREADS = 3
STOP_SECONDS = 3
MAX_ATTEMPTS = 20
MAX_BACKOFF_SECONDS = 15
REJOIN_GROUP_SECONDS = 60

InThread = Callable[..., Awaitable[Any]]


def _is_worth_retrying(error: DiscordError, item: OutboxItem) -> bool:
    """An outage, a rate limit or a token that was reset is waited out. A 500 may be about this one request."""
    if error.status == 500 or error.code == OPENING_DMS_TOO_FAST:
        return item.attempts < MAX_ATTEMPTS
    return error.is_temporary or error.status == 401


class OutboxSender:
    """Each lane with due items has one task, so a slow or flooded server holds up only itself."""

    def __init__(
        self,
        http: Http,
        in_thread: InThread,
        is_ours: Callable[[int | None], bool],
        *,
        application_id: int,
        sandbox: bool,
    ) -> None:
        """`is_ours` tells whether this bot has a server's shard."""
        self.http, self.run_in_thread, self.is_ours = http, in_thread, is_ours
        self.database_turns = asyncio.Semaphore(DATABASE_THREADS)
        self.application_id, self.sandbox = application_id, sandbox
        self.woken = asyncio.Event()
        self.busy_lanes: set[str] = set()
        self.lanes_with_news: set[outbox.Lane] = set()

    async def in_thread(self, work: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        async with self.database_turns:
            return await self.run_in_thread(work, *args, **kwargs)

    async def run(self) -> None:
        loop = asyncio.get_running_loop()

        def wake(lane: outbox.Lane | None) -> None:
            loop.call_soon_threadsafe(self.note_news, lane)

        outbox.wake_local_bot.append((self.sandbox, wake))
        try:
            async with asyncio.TaskGroup() as tasks:
                if settings.REDIS_URL:
                    tasks.create_task(self.listen_to_other_processes())
                busy_at = loop.time()
                while True:
                    self.woken.clear()
                    for lane, server_id in await self.lanes_to_drain():
                        if lane not in self.busy_lanes and self.is_ours(server_id):
                            self.busy_lanes.add(lane)
                            tasks.create_task(self.drain(lane, server_id))
                    busy_at = loop.time() if self.busy_lanes else busy_at
                    is_idle = loop.time() > busy_at + IDLE_AFTER_SECONDS
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(IDLE_POLL_SECONDS if is_idle else POLL_SECONDS):
                            await self.woken.wait()
        finally:
            outbox.wake_local_bot.remove((self.sandbox, wake))

    def note_news(self, lane: outbox.Lane | None) -> None:
        self.lanes_with_news.update([lane] if lane else [])
        self.woken.set()

    async def lanes_to_drain(self) -> list[outbox.Lane]:
        """A lane with a new item starts at once. Every lane is looked up once that item has been sent."""
        named, self.lanes_with_news = self.lanes_with_news, set()
        idle = [
            (lane, server_id) for lane, server_id in named if lane not in self.busy_lanes and self.is_ours(server_id)
        ]
        return idle or await self.in_thread(outbox_leases.due_lanes, sandbox=self.sandbox)

    async def listen_to_other_processes(self) -> None:
        layer = get_channel_layer()
        channel = await layer.new_channel()
        while True:
            try:
                # Joined again regularly, because Redis forgets its groups when it restarts.
                await layer.group_add(outbox.BOT_GROUP, channel)
                async with asyncio.timeout(REJOIN_GROUP_SECONDS):
                    await layer.receive(channel)
                self.woken.set()
            except TimeoutError:
                continue
            except Exception as error:
                logger.warning("Redis does not answer: %r", error)
                await asyncio.sleep(2)

    async def drain(self, lane: str, server_id: int | None) -> None:
        try:
            while (
                self.is_ours(server_id)
                and (pause := await self.finish_despite_stop(self.deliver_next(lane))) is not None
            ):
                # An item may arrive after this lane's last query and before its task ends.
                self.woken.set()
                await asyncio.sleep(pause)
        except Exception:
            # Raising would stop delivery in every other lane. This lane is tried again at the next poll.
            logger.exception("Could not work on the lane %s", lane)
        finally:
            self.busy_lanes.discard(lane)

    async def finish_despite_stop(self, work: Coroutine[Any, Any, float | None]) -> float | None:
        """A bot that is stopped finishes the request under way. Otherwise nobody would know whether it arrived."""
        task = asyncio.create_task(work)
        try:
            return await asyncio.shield(task)
        except asyncio.CancelledError:
            await asyncio.wait([task], timeout=STOP_SECONDS)
            task.cancel()
            raise

    async def deliver_next(self, lane: str) -> float | None:
        """Returns how long to pause before the next, or None if the lane is empty."""
        item = await self.in_thread(outbox_leases.claim_next, lane, sandbox=self.sandbox)
        if item is None:
            return None
        try:
            made_id = await self.send(item)
        except provisional_ids.NotMadeYet:
            await self.in_thread(outbox_leases.put_back, item, "", may_have_arrived=False)
            return min(int(item.attempts) * 0.05, POLL_SECONDS)
        except DiscordError as error:
            if _is_worth_retrying(error, item):
                await self.in_thread(outbox_leases.put_back, item, str(error), may_have_arrived=error.may_have_arrived)
                return error.retry_after or min(float(2 ** min(item.attempts - 1, 10)), MAX_BACKOFF_SECONDS)
            logger.info("Discord refused %s: %s", item, error)
            await self.in_thread(
                outbox_leases.settle, item, OutboxItem.State.FAILED, error=str(error), error_code=error.code
            )
        except Exception as error:
            logger.exception("Could not send %s", item)
            await self.in_thread(outbox_leases.settle, item, OutboxItem.State.FAILED, error=repr(error))
        else:
            await self.in_thread(outbox_leases.settle_as_sent, item, made_id)
        return 0

    async def send(self, item: OutboxItem) -> int | None:
        """Returns the id of the message or the thread, where one was made."""
        payload = item.payload
        if provisional_ids.has_any(payload):
            payload = await self.in_thread(provisional_ids.with_discord_ids, payload, item.server_id)
        if "effect" in payload:
            if not (posted := await self.in_thread(outbox_leases.posted_message_id, payload["effect"])):
                return None
            payload = payload | {"message": posted}
        return await outbox_requests.send(self.http, item, payload, self.application_id)
