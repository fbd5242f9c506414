"""One connection to Discord, from login until it ends for good. Resuming after a dropped socket is part of it."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

import nextcord

from tomori.discord import gateway, rest
from tomori.discord.delivery import Delivery, InThread
from tomori.discord.events import Payload
from tomori.discord.http import Connection, DiscordError, Http
from tomori.discord.inbox import Inbox
from tomori.discord.interactions import Interactions
from tomori.discord.mirroring import needs_member_list
from tomori.discord.models import BotStatus
from tomori.discord.slash import global_definitions

logger = logging.getLogger(__name__)

State = BotStatus.State


class MissingIntents(Exception):
    pass


class Session:
    def __init__(
        self, connection: Connection, inbox: Inbox, in_thread: InThread, report: Callable[..., None], *, sharded: bool
    ) -> None:
        self.connection, self.inbox, self.in_thread, self.report = connection, inbox, in_thread, report
        parsers: dict[str, gateway.Parser] = {name: partial(inbox.put, name) for name in inbox.event_names}
        parsers |= {
            "READY": self.on_ready,
            "RESUMED": lambda _payload: report(state=State.CONNECTED),
            "GUILD_CREATE": self.on_server,
            "INTERACTION_CREATE": lambda payload: self.spawn(self.interactions.answer(payload)),
        }
        self.client = gateway.make_client(parsers, sharded=sharded)
        self.client.event(self.on_disconnect)
        self.http = Http(self.client.http)
        self.interactions: Interactions = Interactions(self.http, in_thread)
        self.tasks: set[asyncio.Task[None]] = set()
        self.awaited_servers: set[str] = set()
        self.all_servers_seen = asyncio.Event()
        self.was_ready = False

    async def run(self) -> None:
        door = (self.http, asyncio.get_running_loop())
        try:
            await self.connection.log_in(self.client)
            rest.doors.append(door)
            await self.client.connect()
        except nextcord.PrivilegedIntentsRequired as error:
            raise MissingIntents(", ".join(await self.missing_intents())) from error
        finally:
            if door in rest.doors:
                rest.doors.remove(door)
            for task in list(self.tasks):
                task.cancel()
            await asyncio.gather(*self.tasks, return_exceptions=True)
            await self.client.close()

    async def missing_intents(self) -> list[str]:
        with contextlib.suppress(Exception):
            return await gateway.intents_not_enabled(self.client)
        return []

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        async def logged() -> None:
            try:
                await work
            except Exception:
                logger.exception("A task of the bot failed")

        task = asyncio.create_task(logged())
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    def on_ready(self, payload: Payload) -> None:
        self.inbox.put("READY", payload)
        bot = payload["user"]
        application_id = int((payload.get("application") or bot)["id"])
        logger.info("Connected as %s", bot["username"])
        self.report(
            state=State.CONNECTED, bot_id=int(bot["id"]), bot_name=bot["username"], application_id=application_id
        )
        self.awaited_servers |= {guild["id"] for guild in payload["guilds"]}
        self.note_servers_seen()
        if not self.was_ready:
            self.was_ready = True
            delivery = Delivery(
                self.http, self.in_thread, application_id=application_id, sandbox=self.connection.is_sandbox
            )
            self.spawn(delivery.run())
            self.spawn(self.register_commands(application_id))

    def on_server(self, guild: Payload) -> None:
        self.inbox.put("GUILD_CREATE", guild)
        if needs_member_list(guild):
            self.spawn(gateway.request_member_list(self.client, int(guild["id"])))
        self.awaited_servers.discard(guild["id"])
        self.note_servers_seen()

    def note_servers_seen(self) -> None:
        if not self.awaited_servers:
            self.all_servers_seen.set()

    async def on_disconnect(self) -> None:
        if not self.client.is_closed() and self.was_ready:
            self.report(state=State.CONNECTING)

    async def register_commands(self, application_id: int) -> None:
        # Overwriting with the same list changes nothing, and does not count against Discord's daily limit.
        try:
            await self.http.request(
                "PUT",
                "/applications/{application_id}/commands",
                json=global_definitions(),
                application_id=application_id,
            )
        except DiscordError as error:
            logger.error("Discord refused the slash commands: %s", error)
        await self.all_servers_seen.wait()
        self.inbox.after_these(partial(self.report, settled=True))
