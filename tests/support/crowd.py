"""Sandbox servers with thousands of members, whose messages reach the bot in one write."""

import json
import random
import struct
import time

from aiohttp import web

from tests.support.waiting import TIME_SCALE
from tomori.sandbox.sample import add_sample_server
from tomori.sandbox.server import Sandbox
from tomori.sandbox.world import World, member, now, user

FIRST_MEMBER = 200_000_000_000_000_001
TEXT_FRAME_OF_16_BIT_LENGTH = b"\x81\x7e"


class Crowd:
    """`role_requests` has the time at which the bot asked for a role, by member id."""

    def __init__(self, size, servers=1):
        self.world, self.dice, self.role_requests = World(), random.Random(1), {}
        self.guilds = [add_sample_server(self.world, "Crowd") for _ in range(servers)]
        self.guild = self.guilds[0]
        self.ids = [str(FIRST_MEMBER + number * 7919) for number in range(size)]
        self.guild_of = {each: self.guilds[number % servers] for number, each in enumerate(self.ids)}
        for each, guild in self.guild_of.items():
            guild["members"][each] = member(user(each, f"Member {each[-8:]}"), [])
        self.sandbox = Sandbox(self.world, middlewares=[self.watch], time_scale=TIME_SCALE)

    def __enter__(self):
        self.sandbox.__enter__()
        return self

    def __exit__(self, *_):
        self.sandbox.__exit__()

    @property
    def env(self):
        return {"DISCORD_TOKEN": self.world.token, "DISCORD_API_URL": self.sandbox.api_url}

    @web.middleware
    async def watch(self, request, handler):
        if request.path.startswith("/gateway"):
            self.transport = request.transport
        elif request.method == "PUT" and "/roles/" in request.path:
            self.role_requests[request.path.split("/")[-3]] = time.perf_counter()
        return await handler(request)

    def message(self, author, text="what a fine day it is for a walk"):
        guild = self.guild_of.get(author, self.guild)
        standing = dict(guild["members"][author])
        return {
            "id": self.world.new_id(),
            "type": 0,
            "guild_id": guild["id"],
            "channel_id": next(iter(guild["channels"])),
            "author": standing.pop("user"),
            "member": standing,
            "content": text,
            "timestamp": now(),
            "edited_timestamp": None,
            "flags": 0,
            **dict.fromkeys(["tts", "pinned", "mention_everyone"], False),
            **{name: [] for name in ("mentions", "mention_roles", "attachments", "embeds", "components")},
        }

    def chatter(self, count, authors=None):
        return [self.message(author) for author in self.dice.choices(authors or self.ids, k=count)]

    def frames(self, messages):
        """Built beforehand, so that the sender is never what is measured."""
        session, frames = self.sandbox.gateway.sessions[0], []
        with self.world.lock:
            for message in messages:
                session.sequence += 1
                body = json.dumps({"op": 0, "t": "MESSAGE_CREATE", "s": session.sequence, "d": message}).encode()
                frames.append(TEXT_FRAME_OF_16_BIT_LENGTH + struct.pack("!H", len(body)) + body)
        return b"".join(frames)

    def send(self, frames):
        self.sandbox.loop.call_soon_threadsafe(self.transport.write, frames)
