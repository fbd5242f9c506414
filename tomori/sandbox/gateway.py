"""The gateway: identify, heartbeat, dispatch, shards, member lists, and resuming with the missed events."""

import asyncio
import contextlib
import json
import secrets
from collections import deque
from enum import IntEnum

from aiohttp import WSMsgType, web

from tomori.sandbox.faults import Faults
from tomori.sandbox.limits import RateLimits, Window
from tomori.sandbox.world import BOT_ID, Json, World

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, REQUEST_MEMBERS, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 8, 9, 10, 11
PRIVILEGED_INTENTS = {"members": 1 << 1, "message_content": 1 << 15}
# By how an event's name starts: the intent that it needs in a server, and in a DM.
NEEDED_INTENTS = {
    "GUILD_MEMBER": (1 << 1, 0),
    "THREAD_MEMBERS": (1 << 1, 0),
    "VOICE_STATE": (1 << 7, 0),
    "MESSAGE_REACTION": (1 << 10, 1 << 13),
    "MESSAGE": (1 << 9, 1 << 12),
}
MEMBERS_PER_CHUNK = 1000
KEPT_FOR_RESUME = 5000
HEARTBEAT_SECONDS = 41.25
MAX_FRAME_BYTES = 4096
IDENTIFIES_A_DAY = 1000
FRAMES_SENT, IDENTIFIES, MEMBER_LISTS = (120, 60), (1, 5), (1, 30)
PATH, RESUME_PATH = "/gateway", "/gateway/resume"


class Close(IntEnum):
    NORMAL = 1000
    GOING_AWAY = 1001
    UNKNOWN_ERROR = 4000
    UNKNOWN_OPCODE = 4001
    DECODE_ERROR = 4002
    NOT_AUTHENTICATED = 4003
    AUTHENTICATION_FAILED = 4004
    ALREADY_AUTHENTICATED = 4005
    RATE_LIMITED = 4008
    INVALID_SHARD = 4010
    SHARDING_REQUIRED = 4011
    DISALLOWED_INTENTS = 4014


def _frame(op: int, data: object = None, *, name: str | None = None, sequence: int | None = None) -> str:
    return json.dumps({"op": op, "d": data, "t": name, "s": sequence})


class Socket:
    """Frames are queued, so that any thread can send and the order holds."""

    def __init__(self) -> None:
        self.response = web.WebSocketResponse(timeout=1, receive_timeout=1.5 * HEARTBEAT_SECONDS)
        self.loop = asyncio.get_running_loop()
        self.outgoing: asyncio.Queue[str | int] = asyncio.Queue()
        self.frames_sent = Window(*FRAMES_SENT)

    def send(self, frame_or_close_code: str | int) -> None:
        self.loop.call_soon_threadsafe(self.outgoing.put_nowait, frame_or_close_code)

    async def write(self) -> None:
        with contextlib.suppress(ConnectionError):
            while isinstance(item := await self.outgoing.get(), str):
                await self.response.send_str(item)
            await self.response.close(code=item)


class Session:
    def __init__(self, socket: Socket, intents: int, shard: int, shards: int) -> None:
        self.id = secrets.token_hex(8)
        self.shard, self.shards = shard, shards
        self.socket: Socket | None = socket
        self.intents = intents
        self.sequence = 0
        self.sent: deque[tuple[int, str]] = deque(maxlen=KEPT_FOR_RESUME)

    def covers(self, guild_id: str | None) -> bool:
        """DMs go to shard 0."""
        return (int(guild_id or 0) >> 22) % self.shards == self.shard

    def dispatch(self, name: str, payload: Json) -> None:
        needed = next((bits for start, bits in NEEDED_INTENTS.items() if name.startswith(start)), None)
        if needed and not self.intents & needed["guild_id" not in payload]:
            return
        if name == "GUILD_CREATE" and not self.intents & NEEDED_INTENTS["VOICE_STATE"][0]:
            payload = {**payload, "voice_states": []}
        if name in ("MESSAGE_CREATE", "MESSAGE_UPDATE") and not self._may_read(payload):
            payload = {**payload, "content": "", "embeds": [], "attachments": [], "components": []}
        self.sequence += 1
        frame = _frame(DISPATCH, payload, name=name, sequence=self.sequence)
        self.sent.append((self.sequence, frame))
        if self.socket:
            self.socket.send(frame)

    def _may_read(self, message: Json) -> bool:
        if self.intents & PRIVILEGED_INTENTS["message_content"] or "guild_id" not in message:
            return True
        return any(person["id"] == BOT_ID for person in (message["author"], *message["mentions"]))


class Gateway:
    """Keeps one session for each shard, as there is one bot."""

    def __init__(self, world: World, limits: RateLimits, faults: Faults) -> None:
        self.world, self.limits, self.faults = world, limits, faults
        self.sessions: dict[int, Session] = {}
        # How many shards the bot needs, and how many of them may identify at once.
        self.shards = self.max_concurrency = 1
        self.identifies_left = IDENTIFIES_A_DAY
        world.watchers.append(self.dispatch)

    def routes(self) -> list[web.RouteDef]:
        # nextcord 2 adds a slash to the address, and nextcord 3 does not.
        return [web.get(path + slash, self.serve) for path in (PATH, RESUME_PATH) for slash in ("", "/")]

    def dispatch(self, name: str, payload: Json) -> None:
        is_about_guild = name in ("GUILD_CREATE", "GUILD_UPDATE", "GUILD_DELETE")
        for session in self.sessions.values():
            if session.covers(payload.get("id" if is_about_guild else "guild_id")):
                session.dispatch(name, payload)

    def drop(self, code: int = Close.UNKNOWN_ERROR, *, shard: int | None = None) -> None:
        """Close the bot's sockets, as Discord does now and then. Their sessions can be resumed."""
        with self.world.lock:
            for session in self.sessions.values():
                if session.socket and shard in (None, session.shard):
                    session.socket.send(code)
                    session.socket = None

    def lose_sessions(self) -> None:
        """The bot has to identify again, and never hears what happens until then."""
        with self.world.lock:
            self.drop()
            self.sessions.clear()

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        fault = self.faults.dead_resume_address if request.path.startswith(RESUME_PATH) else ""
        if self.faults.outage or fault == "refuses":
            raise web.HTTPServiceUnavailable
        socket = Socket()
        await socket.response.prepare(request)
        writing = asyncio.create_task(socket.write())
        if fault != "silent":
            hello = _frame(HELLO, {"heartbeat_interval": int(HEARTBEAT_SECONDS * 1000)})
            socket.send(Close.UNKNOWN_ERROR if fault else hello)
        try:
            with contextlib.suppress(TimeoutError):
                async for frame in socket.response:
                    if frame.type == WSMsgType.TEXT and not fault:
                        with self.world.lock:
                            self.receive(socket, frame.data, f"ws://{request.host}{RESUME_PATH}")
        finally:
            with self.world.lock:
                if session := self.session_on(socket):
                    session.socket = None
                    if socket.response.close_code in (Close.NORMAL, Close.GOING_AWAY):
                        del self.sessions[session.shard]
            socket.send(Close.UNKNOWN_ERROR)
            await writing
        return socket.response

    def session_on(self, socket: Socket) -> Session | None:
        return next((session for session in self.sessions.values() if session.socket is socket), None)

    def receive(self, socket: Socket, text: str, resume_url: str) -> None:
        frame, session = json.loads(text), self.session_on(socket)
        op, data = frame["op"], frame["d"]
        if len(text.encode()) > MAX_FRAME_BYTES:
            socket.send(Close.DECODE_ERROR)
        elif not socket.frames_sent.take():
            socket.send(Close.RATE_LIMITED)
        elif op == HEARTBEAT:
            socket.send(_frame(HEARTBEAT_ACK))
        elif op in (IDENTIFY, RESUME) and (session or data["token"] != self.world.token):
            socket.send(Close.ALREADY_AUTHENTICATED if session else Close.AUTHENTICATION_FAILED)
        elif op == IDENTIFY:
            self.identify(socket, data, resume_url)
        elif op == RESUME:
            self.resume(socket, data["session_id"], data["seq"] or 0)
        elif op == REQUEST_MEMBERS and session:
            self.list_members(session, str(data["guild_id"]))
        else:
            socket.send(Close.UNKNOWN_OPCODE if session else Close.NOT_AUTHENTICATED)

    def identify(self, socket: Socket, data: Json, resume_url: str) -> None:
        intents, (shard, shards) = data.get("intents", 0), data.get("shard") or (0, 1)
        self.identifies_left -= 1
        if any(intents & bit and name not in self.world.enabled_intents for name, bit in PRIVILEGED_INTENTS.items()):
            socket.send(Close.DISALLOWED_INTENTS)
        elif not 0 <= shard < shards:
            socket.send(Close.INVALID_SHARD)
        elif shards < self.shards:
            socket.send(Close.SHARDING_REQUIRED)
        elif not self.limits.window("identify", str(shard % self.max_concurrency), IDENTIFIES).take():
            self.limits.refused["identify"] += 1
            socket.send(_frame(INVALID_SESSION, False))
        else:
            self.start(Session(socket, intents, shard, shards), resume_url)

    def start(self, session: Session, resume_url: str) -> None:
        self.sessions[session.shard] = session
        guilds = [guild for guild in self.world.guilds.values() if session.covers(guild["id"])]
        ready = {
            "v": 10,
            "user": self.world.bot,
            "guilds": [{"id": guild["id"], "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": resume_url,
            "shard": [session.shard, session.shards],
            "application": {"id": BOT_ID, "flags": 0},
        }
        session.dispatch("READY", ready)
        for guild in guilds:
            session.dispatch("GUILD_CREATE", self.world.guild_payload(guild))

    def resume(self, socket: Socket, session_id: str, last_seen: int) -> None:
        session = next((each for each in self.sessions.values() if each.id == session_id), None)
        if session is None or session.sent[0][0] > last_seen + 1:
            socket.send(_frame(INVALID_SESSION, False))
            return
        session.socket = socket
        for sequence, frame in session.sent:
            if sequence > last_seen:
                socket.send(frame)
        session.dispatch("RESUMED", {})

    def list_members(self, session: Session, guild_id: str) -> None:
        if guild_id not in self.world.guilds or not session.covers(guild_id):
            return
        window = self.limits.window("members", guild_id, MEMBER_LISTS)
        if not window.take():
            self.limits.refused["members"] += 1
            refusal = {"opcode": REQUEST_MEMBERS, "retry_after": window.seconds_left, "meta": {"guild_id": guild_id}}
            session.dispatch("RATE_LIMITED", refusal)
            return
        members = list(self.world.guild(guild_id)["members"].values())
        starts = range(0, len(members), MEMBERS_PER_CHUNK)
        for index, start in enumerate(starts):
            chunk = {
                "members": members[start : start + MEMBERS_PER_CHUNK],
                "chunk_index": index,
                "chunk_count": len(starts),
            }
            session.dispatch("GUILD_MEMBERS_CHUNK", {"guild_id": guild_id, **chunk})
