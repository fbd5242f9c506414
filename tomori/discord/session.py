"""One connection to Discord, from login until it ends for good. Resuming after a dropped socket is part of it."""

import asyncio
import contextlib
import itertools
import logging
from collections.abc import Callable, Coroutine
from datetime import UTC, datetime
from functools import partial
from typing import Any

import nextcord

from tomori.discord import rest
from tomori.discord.events import Payload
from tomori.discord.gateway import Gateway, Parser, intents_missing_from
from tomori.discord.http import Connection, DiscordError, Http
from tomori.discord.inbox import Inbox
from tomori.discord.interactions import Interactions
from tomori.discord.mirroring import needs_member_list
from tomori.discord.models import BotStatus
from tomori.discord.outages import OUTAGE, Outages
from tomori.discord.outbox_sender import InThread, OutboxSender
from tomori.discord.shard_leases import ShardLease, Share
from tomori.discord.slash import global_definitions

logger = logging.getLogger(__name__)

State = BotStatus.State

DISALLOWED_INTENTS = 4014
REQUEST_MEMBERS = 8
MAX_RETRY_SECONDS = 60
LEAVE_SECONDS = 2


class MissingIntents(Exception):
    pass


class Session:
    def __init__(
        self, connection: Connection, inbox: Inbox, lease: ShardLease, in_thread: InThread, report: Callable[..., None]
    ) -> None:
        self.connection, self.inbox, self.in_thread, self.report = connection, inbox, in_thread, report
        self.lease = lease
        parsers: dict[str, Parser] = {name: partial(inbox.put, name) for name in inbox.event_names}
        parsers |= {
            "READY": self.on_ready,
            "RESUMED": self.on_resumed,
            "GUILD_CREATE": self.on_server,
            "GUILD_DELETE": self.on_server_gone,
            "GUILD_MEMBERS_CHUNK": self.on_members,
            "RATE_LIMITED": self.on_rate_limited,
            "INTERACTION_CREATE": lambda payload: self.spawn(self.interactions.answer(payload)),
        }
        self.gateway = Gateway(parsers, inbox, self.on_lost)
        self.http = Http(connection)
        self.interactions: Interactions = Interactions(self.http, in_thread)
        self.tasks: set[asyncio.Task[None]] = set()
        self.connected_shards: set[int] = set()
        self.awaited_servers: set[str] = set()
        self.awaited_member_lists: set[int] = set()
        self.all_servers_seen = asyncio.Event()
        self.was_ready = False
        self.share: Share | None = None
        self.outages = Outages()

    async def run(self) -> None:
        client = (self.http, asyncio.get_running_loop())
        rest.clients.append(client)
        try:
            await self.gateway.run(self.connection, self.http, self.renew_lease, self.on_share)
        except nextcord.ConnectionClosed as error:
            if error.code == DISALLOWED_INTENTS:
                raise MissingIntents(", ".join(await self.missing_intents())) from error
            raise
        finally:
            rest.clients.remove(client)
            for task in list(self.tasks):
                task.cancel()
            await asyncio.gather(*self.tasks, return_exceptions=True)
            await self.http.close()
            # Otherwise a standby takes over when the lease runs out.
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.in_thread(self.lease.leave), LEAVE_SECONDS)

    async def renew_lease(self, advised_count: int, connected: set[int]) -> Share:
        heard_at = {number: shard.heard_at for number, shard in self.gateway.shards.items()}
        if due := self.outages.to_record(heard_at, self.inbox.age_seconds):
            await self.in_thread(self.lease.record_heard, due)
        share: Share = await self.in_thread(self.lease.renew, advised_count, connected, self.inbox.age_seconds)
        return share

    def on_share(self) -> None:
        share = self.gateway.share
        self.connected_shards &= share.shards
        self.awaited_servers = {each for each in self.awaited_servers if share.has_server(int(each))}
        if share != self.share:
            self.share = share
            if not share.shards:
                logger.info("Other bots have every shard. This one takes over when one of them stops.")
            is_connected = bool(share.shards) and self.connected_shards == share.shards
            self.report(state=State.CONNECTED if is_connected else State.CONNECTING, settled=not share.shards)

    async def missing_intents(self) -> list[str]:
        with contextlib.suppress(DiscordError):
            return intents_missing_from(await self.http.request("GET", "/oauth2/applications/@me"))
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
        self.report(bot_id=int(bot["id"]), bot_name=bot["username"], application_id=application_id)
        heard_at = self.gateway.shards[self.note_connected(payload)].heard_at
        self.outages.begin([guild["id"] for guild in payload["guilds"]], heard_at)
        self.awaited_servers |= {guild["id"] for guild in payload["guilds"]}
        self.note_servers_seen()
        if not self.was_ready:
            self.was_ready = True
            delivery = OutboxSender(
                self.http,
                self.in_thread,
                lambda server_id: self.gateway.share.has_server(server_id),
                application_id=application_id,
                sandbox=self.connection.is_sandbox,
            )
            self.spawn(delivery.run())
            self.spawn(self.register_commands(application_id))

    def on_resumed(self, payload: Payload) -> None:
        shard_id = self.note_connected(payload)
        # A request that was on its way when the socket closed is not among the events that a resume replays.
        for server_id in self.awaited_member_lists:
            if self.gateway.shard_number(server_id) == shard_id:
                self.spawn(self.request_members(server_id))

    def note_connected(self, payload: Payload) -> int:
        # nextcord adds the shard to READY and RESUMED.
        shard_id: int = payload["__shard_id__"]
        self.connected_shards.add(shard_id)
        if len(self.connected_shards) == len(self.gateway.shards):
            self.report(state=State.CONNECTED)
        return shard_id

    def on_lost(self, shard_id: int, cause: str) -> None:
        self.connected_shards.discard(shard_id)
        self.report(state=State.UNREACHABLE if cause else State.CONNECTING, detail=cause, settled=bool(cause))

    def on_server(self, guild: Payload) -> None:
        self.inbox.put("GUILD_CREATE", guild | {OUTAGE: self.outages.end(guild)})
        if needs_member_list(guild):
            self.awaited_member_lists.add(int(guild["id"]))
            self.spawn(self.request_members(int(guild["id"])))
        self.awaited_servers.discard(guild["id"])
        self.note_servers_seen()

    def on_server_gone(self, guild: Payload) -> None:
        self.inbox.put("GUILD_DELETE", guild)
        if guild.get("unavailable"):
            self.outages.begin([guild["id"]], datetime.now(UTC))

    def note_servers_seen(self) -> None:
        if not self.awaited_servers and len(self.connected_shards) == len(self.gateway.shards):
            self.all_servers_seen.set()

    async def request_members(self, server_id: int, *, after: float = 0) -> None:
        await asyncio.sleep(after)
        if server_id in self.awaited_member_lists:
            await self.gateway.request_member_list(server_id)

    def on_members(self, chunk: Payload) -> None:
        self.inbox.put("GUILD_MEMBERS_CHUNK", chunk)
        if chunk["chunk_index"] == chunk["chunk_count"] - 1:
            self.awaited_member_lists.discard(int(chunk["guild_id"]))

    def on_rate_limited(self, refusal: Payload) -> None:
        if refusal["opcode"] == REQUEST_MEMBERS:
            self.spawn(self.request_members(int(refusal["meta"]["guild_id"]), after=refusal["retry_after"]))

    async def register_commands(self, application_id: int) -> None:
        # Overwriting with the same list changes nothing, and does not count against Discord's daily limit.
        overwrite = partial(
            self.http.request,
            "PUT",
            "/applications/{application_id}/commands",
            json=global_definitions(),
            application_id=application_id,
        )
        for attempt in itertools.count():
            try:
                await overwrite()
                pause = 0.0
            except DiscordError as error:
                logger.error("Discord refused the slash commands: %s", error)
                pause = max(error.retry_after, min(2**attempt, MAX_RETRY_SECONDS)) if error.is_temporary else 0
            if attempt == 0:
                self.spawn(self.report_settled())
            if not pause:
                return
            await asyncio.sleep(pause)

    async def report_settled(self) -> None:
        await self.all_servers_seen.wait()
        self.inbox.after_these(partial(self.report, settled=True))
