"""The gateway: identify, heartbeat, dispatch, member lists, and resuming with the missed events."""

import asyncio
import contextlib
import json
import secrets
from collections import deque

from aiohttp import WSMsgType, web

from tomori.sandbox.world import BOT_ID, Json, World

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, REQUEST_MEMBERS, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 8, 9, 10, 11
PRIVILEGED_INTENTS = {"members": 1 << 1, "message_content": 1 << 15}
MEMBERS_PER_CHUNK = 1000
KEPT_FOR_RESUME = 5000


def _frame(op: int, data: object = None, *, name: str | None = None, sequence: int | None = None) -> str:
    return json.dumps({"op": op, "d": data, "t": name, "s": sequence})


class Socket:
    """Frames are queued, so that any thread can send and the order holds."""

    def __init__(self) -> None:
        self.response = web.WebSocketResponse(timeout=1)
        self.loop = asyncio.get_running_loop()
        self.outgoing: asyncio.Queue[str | int] = asyncio.Queue()

    def send(self, frame_or_close_code: str | int) -> None:
        self.loop.call_soon_threadsafe(self.outgoing.put_nowait, frame_or_close_code)

    async def write(self) -> None:
        with contextlib.suppress(ConnectionError):
            while isinstance(item := await self.outgoing.get(), str):
                await self.response.send_str(item)
            await self.response.close(code=item)


class Session:
    def __init__(self, socket: Socket, intents: int) -> None:
        self.id = secrets.token_hex(8)
        self.socket: Socket | None = socket
        self.intents = intents
        self.sequence = 0
        self.sent: deque[tuple[int, str]] = deque(maxlen=KEPT_FOR_RESUME)

    def dispatch(self, name: str, payload: Json) -> None:
        if name.startswith("GUILD_MEMBER") and not self.intents & PRIVILEGED_INTENTS["members"]:
            return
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
    """Keeps one session, as there is one bot."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.session: Session | None = None
        world.watchers.append(self.dispatch)

    def dispatch(self, name: str, payload: Json) -> None:
        if self.session:
            self.session.dispatch(name, payload)

    def drop(self, code: int = 4000) -> None:
        """Close the bot's socket, as Discord does now and then."""
        with self.world.lock:
            if self.session and self.session.socket:
                self.session.socket.send(code)
                self.session.socket = None

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        socket = Socket()
        await socket.response.prepare(request)
        writing = asyncio.create_task(socket.write())
        socket.send(_frame(HELLO, {"heartbeat_interval": 41250}))
        try:
            async for frame in socket.response:
                if frame.type == WSMsgType.TEXT:
                    with self.world.lock:
                        self.receive(socket, json.loads(frame.data), f"ws://{request.host}/gateway")
        finally:
            with self.world.lock:
                if self.session and self.session.socket is socket:
                    self.session.socket = None
            socket.send(1000)
            await writing
        return socket.response

    def receive(self, socket: Socket, frame: Json, url: str) -> None:
        op, data = frame["op"], frame["d"]
        if op == HEARTBEAT:
            socket.send(_frame(HEARTBEAT_ACK))
        elif op in (IDENTIFY, RESUME) and data["token"] != self.world.token:
            socket.send(4004)
        elif op == IDENTIFY:
            self.identify(socket, data.get("intents", 0), url)
        elif op == RESUME:
            self.resume(socket, data["session_id"], data["seq"] or 0)
        elif op == REQUEST_MEMBERS and self.session and self.session.socket is socket:
            self.list_members(str(data["guild_id"]))

    def identify(self, socket: Socket, intents: int, url: str) -> None:
        if any(intents & bit and name not in self.world.enabled_intents for name, bit in PRIVILEGED_INTENTS.items()):
            socket.send(4014)
            return
        self.session = Session(socket, intents)
        ready = {
            "v": 10,
            "user": self.world.bot,
            "guilds": [{"id": guild_id, "unavailable": True} for guild_id in self.world.guilds],
            "session_id": self.session.id,
            "resume_gateway_url": url,
            "application": {"id": BOT_ID, "flags": 0},
        }
        self.dispatch("READY", ready)
        for guild in self.world.guilds.values():
            self.dispatch("GUILD_CREATE", self.world.guild_payload(guild))

    def resume(self, socket: Socket, session_id: str, last_seen: int) -> None:
        if self.session is None or self.session.id != session_id:
            socket.send(_frame(INVALID_SESSION, False))
            return
        self.session.socket = socket
        for sequence, frame in self.session.sent:
            if sequence > last_seen:
                socket.send(frame)
        self.dispatch("RESUMED", {})

    def list_members(self, guild_id: str) -> None:
        members = list(self.world.guild(guild_id)["members"].values())
        starts = range(0, len(members), MEMBERS_PER_CHUNK)
        for index, start in enumerate(starts):
            chunk = {
                "members": members[start : start + MEMBERS_PER_CHUNK],
                "chunk_index": index,
                "chunk_count": len(starts),
            }
            self.dispatch("GUILD_MEMBERS_CHUNK", {"guild_id": guild_id, **chunk})
