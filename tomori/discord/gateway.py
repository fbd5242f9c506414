"""The gateway's connections, one for each shard.

nextcord speaks the protocol and sends the heartbeats. We take its events raw, so it builds no objects and caches
nothing. Reconnecting is done here, because nextcord tries a dead resume address for ever.
"""

import asyncio
import contextlib
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime

import aiohttp
import nextcord
from nextcord.gateway import DiscordWebSocket, ReconnectWebSocket
from nextcord.http import Route

from tomori.discord.events import Payload, shard_of
from tomori.discord.http import Connection, DiscordError, Http
from tomori.discord.inbox import Inbox
from tomori.discord.shard_leases import RENEW_SECONDS, SANDBOX_LEASE_FACTOR, Share

logger = logging.getLogger(__name__)

INTENTS = nextcord.Intents(
    guilds=True,
    members=True,
    guild_messages=True,
    guild_reactions=True,
    voice_states=True,
    dm_messages=True,
    message_content=True,
)

RESUME_TIMEOUT_SECONDS = 4
CONNECT_TIMEOUT_SECONDS = 20
MAX_RETRY_SECONDS = 8
# Discord allows one identify in five seconds, and resets the token of a bot that identifies 1,000 times in a day.
IDENTIFY_SECONDS = 5.1
MAX_IDENTIFY_SECONDS = 300
COUNT_VOICE_SECONDS = 10
NORMAL_CLOSE, RESUMABLE_CLOSE = 1000, 4000

Parser = Callable[[Payload], object]
# Given the number of shards that Discord advises, and those that are connected.
Renew = Callable[[int, set[int]], Awaitable[Share]]


class ApiUrl(threading.local):
    """nextcord has one address for the whole process. Each bot's thread needs its own, or a token could go astray."""

    url = Route.BASE

    def __get__(self, *_: object) -> str:
        return self.url


Route.BASE = api_url = ApiUrl()  # type: ignore[assignment]


class Gateway:
    """`on_lost` is called with the shard, and the cause once an attempt to reconnect has failed."""

    def __init__(self, parsers: dict[str, Parser], inbox: Inbox, on_lost: Callable[[int, str], None]) -> None:
        self.client = nextcord.Client(intents=INTENTS, max_messages=None)
        self.client._connection.parsers = parsers
        self.inbox, self.on_lost = inbox, on_lost
        self.share = Share(1)
        self.shards: dict[int, Shard] = {}

    async def run(self, connection: Connection, http: Http, renew: Renew, on_share: Callable[[], None]) -> None:
        """Ends only with an error that reconnecting cannot fix, such as a missing intent."""
        advice = await http.request("GET", "/gateway/bot")
        if advice["session_start_limit"]["remaining"] < advice["shards"]:
            raise DiscordError("The bot has used all of today's connections to Discord.", status=429)
        api_url.url = connection.api_url
        pause = RENEW_SECONDS * (SANDBOX_LEASE_FACTOR if connection.is_sandbox else 1)
        try:
            await self.client.login(connection.token)
            async with asyncio.TaskGroup() as tasks:
                await self.follow_share(advice, tasks, renew, on_share, pause)
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            await self.client.close()

    async def follow_share(
        self, advice: Payload, tasks: asyncio.TaskGroup, renew: Renew, on_share: Callable[[], None], pause: float
    ) -> None:
        """Connects the shards that are this bot's, and disconnects those that have become another's."""
        queues, running = defaultdict[int, IdentifyQueue](IdentifyQueue), dict[int, asyncio.Task[None]]()
        count = advice["shards"]
        while True:
            before, share = self.share, await renew(count, set(running))
            self.share, count = share, share.count
            ending = running.keys() - (share.shards if share.count == before.count else set())
            for number in ending:
                (task := running.pop(number)).cancel()
                await asyncio.wait([task])
                del self.shards[number]
            self.client._connection.shard_count = share.count
            for number in sorted(share.shards - running.keys()):
                queue = queues[number % advice["session_start_limit"]["max_concurrency"]]
                self.shards[number] = Shard(self, number, advice["url"], queue)
                running[number] = tasks.create_task(self.shards[number].run())
            on_share()
            await asyncio.sleep(0 if ending else pause)

    def shard_number(self, server_id: int) -> int:
        return shard_of(server_id, self.share.count)

    async def request_member_list(self, server_id: int) -> None:
        """Does nothing while the shard is disconnected."""
        if (shard := self.shards.get(self.shard_number(server_id))) and (socket := shard.socket):
            with contextlib.suppress(ConnectionError, nextcord.ConnectionClosed):
                await socket.request_chunks(server_id, query="", limit=0)


class Socket(DiscordWebSocket):
    """Notes a heartbeat's time before it is sent.

    nextcord does so afterwards, on another thread, and never for a heartbeat that Discord asked for. A quick answer is
    then timed from the heartbeat before, and logged as "Can't keep up".
    """

    async def send_heartbeat(self, data: Payload) -> None:
        if self._keep_alive:
            self._keep_alive._last_send = time.perf_counter()
        await super().send_heartbeat(data)

    async def send_as_json(self, data: Payload) -> None:
        await (self.send_heartbeat(data) if data["op"] == self.HEARTBEAT else super().send_as_json(data))


class IdentifyQueue:
    """Shared by the shards that Discord does not let identify at the same time."""

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.free_at = 0.0


class Shard:
    def __init__(self, gateway: Gateway, shard_id: int, url: str, queue: IdentifyQueue) -> None:
        self.gateway, self.id, self.url, self.queue = gateway, shard_id, url, queue
        self.socket: DiscordWebSocket | None = None
        self.session_id: str | None = None
        self.sequence: int | None = None
        self.resume_url = url
        # When something last came through this shard, also to an earlier process or another bot.
        self.heard_at = gateway.share.heard_at.get(shard_id)
        self.identified_at, self.identify_pause = float("-inf"), IDENTIFY_SECONDS

    async def run(self) -> None:
        failures = 0
        while True:
            progress, cause = (self.session_id, self.sequence), "Discord closed the connection."
            try:
                # After a failure, the gateway's main address resumes the session or says that it is gone.
                await self.listen(await self.connect(self.url if failures else self.resume_url))
            except (ReconnectWebSocket, aiohttp.ClientError, OSError) as error:
                if not isinstance(error, ReconnectWebSocket):
                    cause = f"The gateway did not answer ({type(error).__name__})."
            failures = failures + 1 if progress == (self.session_id, self.sequence) else 0
            self.gateway.on_lost(self.id, cause if failures > 1 else "")
            if failures > 1:
                logger.warning("Shard %d is not connected. %s", self.id, cause)
                await asyncio.sleep(min(2 ** (failures - 2), MAX_RETRY_SECONDS))

    async def connect(self, resume_url: str) -> DiscordWebSocket:
        if self.session_id:
            async with asyncio.timeout(CONNECT_TIMEOUT_SECONDS if resume_url == self.url else RESUME_TIMEOUT_SECONDS):
                return await self.open(resume_url)
        await asyncio.sleep(max(0, self.identified_at + self.identify_pause - time.monotonic()))
        async with self.queue.lock:
            await asyncio.sleep(max(0, self.queue.free_at - time.monotonic()))
            async with asyncio.timeout(CONNECT_TIMEOUT_SECONDS):
                socket = await self.open(self.url)
            now = time.monotonic()
            is_repeating = now - self.identified_at < 2 * MAX_IDENTIFY_SECONDS
            self.identify_pause = (
                min(2 * self.identify_pause, MAX_IDENTIFY_SECONDS) if is_repeating else IDENTIFY_SECONDS
            )
            self.identified_at, self.queue.free_at = now, now + IDENTIFY_SECONDS
            return socket

    async def open(self, url: str) -> DiscordWebSocket:
        # `initial` turns off nextcord's own pause before identifying.
        socket: DiscordWebSocket = await Socket.from_client(
            self.gateway.client,
            initial=True,
            gateway=url,
            format_gateway=True,
            shard_id=self.id,
            session=self.session_id,
            sequence=self.sequence,
            resume=self.session_id is not None,
        )
        # Nothing listens to nextcord's own events, and it would look for a listener at every message.
        socket._dispatch = lambda *_: None
        return socket

    async def listen(self, socket: DiscordWebSocket) -> None:
        self.socket, close_code = socket, RESUMABLE_CLOSE
        self.gateway.inbox.voice.socket_opened(self.id, self.gateway.share.count)
        try:
            # A gateway address can send HELLO and then never answer the resume.
            async with asyncio.timeout(RESUME_TIMEOUT_SECONDS if self.session_id else CONNECT_TIMEOUT_SECONDS):
                while socket.sequence == self.sequence:
                    await socket.poll_event()
            await self.read_events(socket)
        except asyncio.CancelledError:
            # Discord shows the bot as offline at once.
            close_code = NORMAL_CLOSE
            raise
        finally:
            self.socket, self.session_id, self.sequence = None, socket.session_id, socket.sequence
            self.resume_url = getattr(socket, "resume_url", None) or self.resume_url
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await socket.close(close_code)

    async def read_events(self, socket: DiscordWebSocket) -> None:
        """Ends with `TimeoutError` once Discord has been silent for too long.

        nextcord would set a timer for each event, which costs nearly as much as parsing it. This one is moved once a
        second.
        """
        longest_silence, socket._max_heartbeat_timeout = socket._max_heartbeat_timeout, 0
        clock, moved_at, counted_at = asyncio.get_running_loop().time, 0.0, 0.0
        async with asyncio.timeout(longest_silence) as silence:
            while True:
                await socket.poll_event()
                if (now := clock()) > moved_at + 1:
                    silence.reschedule((moved_at := now) + longest_silence)
                    self.heard_at = datetime.now(UTC)
                if now > counted_at + COUNT_VOICE_SECONDS:
                    counted_at = now
                    self.gateway.inbox.note_still_connected(self.id)
                if self.gateway.inbox.is_behind:
                    await self.gateway.inbox.catch_up()


def intents_missing_from(application: Payload) -> list[str]:
    """By the names that they have in Discord's developer portal."""
    flags = application.get("flags", 0)
    # Each has one flag for verified applications and one for the rest.
    needed = {"Server Members Intent": 1 << 14 | 1 << 15, "Message Content Intent": 1 << 18 | 1 << 19}
    return [name for name, bits in needed.items() if not flags & bits]
