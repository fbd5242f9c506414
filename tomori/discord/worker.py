"""The bot worker: a thread that keeps a session with Discord going, and records how that is doing."""

import asyncio
import contextlib
import logging
import os
import secrets
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.db import DatabaseError
from django.db import connection as database
from django.utils import timezone

from tomori.core.database import UNAVAILABLE, is_temporary, reconnecting
from tomori.core.masking import mask
from tomori.discord.gateway import MAX_RETRY_SECONDS
from tomori.discord.http import Connection, DiscordError
from tomori.discord.inbox import Inbox
from tomori.discord.models import HEARTBEAT_SECONDS, BotStatus
from tomori.discord.session import MissingIntents, Session
from tomori.discord.shard_leases import ShardLease

logger = logging.getLogger(__name__)

State = BotStatus.State

DATABASE_THREADS = 8
BAD_TOKEN = 4004
# Discord resets the token of a bot that identifies 1,000 times in a day.
MAX_PAUSE_SECONDS = 300


class BotWorker(threading.Thread):
    def __init__(self, connection: Connection, name: str = "") -> None:
        """`name` is for a process that is sure to be the only one of that name."""
        super().__init__(name="bot", daemon=True)
        self.connection = connection
        self.inbox = Inbox(sandbox=connection.is_sandbox)
        name = name or f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(4)}"
        self.lease = ShardLease(name, sandbox=connection.is_sandbox)
        self.threads = ThreadPoolExecutor(DATABASE_THREADS, "bot-database")
        self.loop = asyncio.new_event_loop()
        self.stopping, self.status_changed, self.retry_now = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self.status: dict[str, Any] = {"state": State.CONNECTING, "detail": "", "is_sandbox": connection.is_sandbox}
        # A pasted token may be another application's than the one before.
        self.status |= {"token_number": connection.token_number, "application_id": None}
        self.settling = False
        # Set once the first connection has mirrored its servers, or has failed.
        self.settled = threading.Event()

    def run(self) -> None:
        self.inbox.start()
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self.main())
        self.close_database_threads()

    def stop(self) -> None:
        self.loop.call_soon_threadsafe(self.stopping.set)
        self.join()

    async def main(self) -> None:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self.stay_connected()), group.create_task(self.record_status())]
            await self.stopping.wait()
            for task in tasks:
                task.cancel()
        await asyncio.to_thread(self.inbox.stop)

    async def stay_connected(self) -> None:
        pause = 1.0
        while True:
            started, longest_pause = self.loop.time(), MAX_PAUSE_SECONDS
            try:
                await Session(self.connection, self.inbox, self.lease, self.in_thread, self.report).run()
            except Exception as error:
                state, detail = _diagnose(error)
                if isinstance(error, DiscordError) and error.status != 429:
                    # It never got as far as identifying.
                    longest_pause = MAX_RETRY_SECONDS
            logger.error("The bot is not connected (%s). %s", state.label.lower(), detail)
            self.report(state=state, detail=detail, settled=True)
            pause = 2 if self.loop.time() - started > MAX_PAUSE_SECONDS else min(pause * 2, longest_pause)
            self.retry_now.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(pause if state == State.UNREACHABLE else MAX_PAUSE_SECONDS):
                    await self.retry_now.wait()

    def report(self, *, settled: bool = False, **status: Any) -> None:
        """Safe to call from any thread."""

        def note() -> None:
            self.status |= {"detail": "", **status} if status else {}
            self.settling |= settled
            self.status_changed.set()

        self.loop.call_soon_threadsafe(note)

    async def record_status(self) -> None:
        while True:
            self.status_changed.clear()
            settled = self.settling
            try:
                if await self.in_thread(_store_status, dict(self.status), self.lease):
                    self.retry_now.set()
            except DatabaseError:
                logger.exception("Could not record the bot's status")
            if settled:
                self.settled.set()
            # While something is wrong, someone may be about to press "Try again".
            seconds = HEARTBEAT_SECONDS if self.status["state"] == State.CONNECTED else 1
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self.status_changed.wait()

    async def in_thread(self, work: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Run database work off the loop, waiting out a database that is restarting."""

        def run() -> Any:
            with reconnecting():
                return work(*args, **kwargs)

        while True:
            try:
                return await self.loop.run_in_executor(self.threads, run)
            except UNAVAILABLE as error:
                if not is_temporary(error):
                    raise
                logger.warning("The database does not answer: %s", error)
                await asyncio.sleep(1)

    def close_database_threads(self) -> None:
        # The barrier makes each thread take exactly one of these jobs.
        barrier = threading.Barrier(DATABASE_THREADS)
        for _ in range(DATABASE_THREADS):
            self.threads.submit(lambda: (database.close(), barrier.wait(10)))  # type: ignore[func-returns-value]
        self.threads.shutdown()


def _diagnose(error: Exception) -> tuple[State, str]:
    if getattr(error, "status", None) == 401 or getattr(error, "code", None) == BAD_TOKEN:
        return State.BAD_TOKEN, ""
    if isinstance(error, MissingIntents):
        return State.MISSING_INTENTS, str(error)
    return State.UNREACHABLE, mask(f"{type(error).__name__}: {error}")[:500]


def _store_status(status: dict[str, Any], lease: ShardLease) -> bool:
    """Returns whether someone asked for another try."""
    if not lease.speaks_for_the_bot():
        return False
    row = BotStatus.SANDBOX_ROW if lease.sandbox else BotStatus.DISCORD_ROW
    BotStatus.objects.update_or_create(pk=row, defaults={**status, "heard_at": timezone.now()})
    return bool(BotStatus.objects.filter(pk=row, retry_requested=True).update(retry_requested=False))
