"""Watches over this process's websockets together, so that the cost does not grow with their number.

A page that reconnects reloads its state, so closing its socket mends anything that it may have missed.
"""

import asyncio
import contextvars
import logging
import time
from typing import Any, NamedTuple, Protocol

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from tomori.teams.models import Membership

logger = logging.getLogger(__name__)

REMOVED, RECONNECT = 4403, 4000
CHECK_SECONDS = 3
# Browsers do not show a script the protocol's own pings, so a page cannot tell a dead socket from a quiet one.
PING_SECONDS = 20
# Channel layers forget a group's member after a day.
MAX_OPEN_SECONDS = 3600


class SignIn(NamedTuple):
    session_key: str
    # Django ends a user's sessions when this changes.
    password_hash: str


class Page(Protocol):
    opened_at: float
    sign_in: SignIn

    async def send_json(self, content: Any) -> None: ...

    async def end(self, code: int) -> None: ...


class OpenPages:
    def __init__(self) -> None:
        self.memberships: dict[Page, int] = {}
        self.watching: asyncio.Task[None] | None = None
        self.redis_run = ""

    async def start_watching(self) -> None:
        if self.watching is None or self.watching.done() or self.watching.get_loop().is_closed():
            # Its own context, because it outlives the connection that started it.
            self.watching = asyncio.create_task(self.watch(), context=contextvars.Context())
            await self.reconnect_if_redis_restarted()

    def add(self, page: Page, membership_id: int) -> None:
        self.memberships[page] = membership_id

    def remove(self, page: Page) -> None:
        self.memberships.pop(page, None)

    async def watch(self) -> None:
        pinged_at = time.monotonic()
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            try:
                if time.monotonic() - pinged_at > PING_SECONDS:
                    pinged_at = time.monotonic()
                    await self.ping()
                await self.end_those_removed()
                await self.reconnect_if_redis_restarted()
            except Exception as error:
                logger.warning("Could not check the open pages: %r", error)

    async def ping(self) -> None:
        for page in list(self.memberships):
            too_old = time.monotonic() - page.opened_at > MAX_OPEN_SECONDS
            await (page.end(RECONNECT) if too_old else page.send_json({"topic": "ping"}))

    async def end_those_removed(self) -> None:
        """A removal and a sign-out are announced at once. This covers a lost announcement, a user whom staff
        deactivate, a new password and a session that has run out."""
        if pages := dict(self.memberships):
            current = Membership.objects.filter(pk__in=set(pages.values()), user__is_active=True)
            passwords = await database_sync_to_async(dict)(current.values_list("pk", "user__password"))
            sessions = Session.objects.filter(
                pk__in={page.sign_in.session_key for page in pages}, expire_date__gt=timezone.now()
            )
            keys = await database_sync_to_async(set)(sessions.values_list("pk", flat=True))
            for page, membership_id in pages.items():
                if membership_id not in passwords:
                    await page.end(REMOVED)
                elif page.sign_in.session_key not in keys or page.sign_in.password_hash != passwords[membership_id]:
                    await page.end(RECONNECT)

    async def reconnect_if_redis_restarted(self) -> None:
        """Redis forgets who is in which group, and its client reconnects without saying so."""
        if settings.REDIS_URL:
            before, self.redis_run = self.redis_run, (await get_channel_layer().connection(0).info("server"))["run_id"]
            for page in list(self.memberships) if before and before != self.redis_run else []:
                await page.end(RECONNECT)
