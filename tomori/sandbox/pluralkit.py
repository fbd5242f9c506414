"""A local PluralKit: it reposts tagged messages in the real one's order, and answers its API's lookups."""

import asyncio
import contextlib
import math
import re
import time
from collections.abc import Callable
from typing import Any

from aiohttp import web

from tomori.sandbox import messages, systems
from tomori.sandbox.rest import json_response
from tomori.sandbox.systems import APPLICATION_ID
from tomori.sandbox.world import ApiError, Json, World

PREFIX = "/v2"
LOOKUPS_PER_SECOND = 10
KEPT_ROWS = 2000

_COMMAND = re.compile(r"pk[;!]\s*(\w+)\s*(.*)", re.IGNORECASE | re.DOTALL)


class PluralKit:
    """With `automatic` off it does nothing by itself, and `repost` and `save` can be called in any order."""

    def __init__(self, world: World, loop: asyncio.AbstractEventLoop | None = None) -> None:
        self.world, self.loop, self.automatic = world, loop, loop is not None
        # Seconds from the original to the repost, and from the repost to its row and to the original's deletion.
        self.repost_after, self.save_after, self.delete_after = 0.3, 0.05, 1.0
        self.rows: list[Json] = world.state.setdefault("proxied", [])
        self.lookups: list[tuple[float, str]] = []
        self.bucket_full_at = 0.0
        world.watchers.append(self._hear)

    def _hear(self, name: str, message: Json) -> None:
        if self.automatic and name == "MESSAGE_REACTION_ADD" and message["emoji"]["name"] == "❌":
            self._later(self.repost_after, self.delete_by_reaction, message["message_id"], message["user_id"])
        if not self.automatic or name not in ("MESSAGE_CREATE", "MESSAGE_UPDATE") or "guild_id" not in message:
            return
        # Pinning a message, or starting a thread on it, is an update but no edit.
        if message.get("type", 0) not in messages.WRITTEN_TYPES or (
            name == "MESSAGE_UPDATE" and not message["edited_timestamp"]
        ):
            return
        if not (system := systems.system_of(self.world, message["author"]["id"])):
            return
        if name == "MESSAGE_UPDATE" and messages.history(self.world, message["channel_id"])[-1]["id"] != message["id"]:
            return
        if command := _COMMAND.match(message["content"]):
            self._later(self.repost_after, self._obey, message, system, command[1].lower(), command[2])
        elif match := systems.match(system, message["content"], autoproxy=name == "MESSAGE_CREATE"):
            self._later(self.repost_after, self._proxy, message, *match)

    def _later(self, seconds: float, step: Callable[..., object], *arguments: Any) -> None:
        def take() -> None:
            with self.world.lock, contextlib.suppress(ApiError):
                step(*arguments)

        assert self.loop
        self.loop.call_soon_threadsafe(self.loop.call_later, seconds, take)

    def _proxy(self, original: Json, member: Json, text: str) -> None:
        repost = self.repost(original, member, text)
        self._later(self.save_after, self.save, original, repost, member)
        self._later(self.delete_after, self._delete_original, original, repost)

    def _delete_original(self, original: Json, repost: Json) -> None:
        try:
            self._delete(original)
        except ApiError:
            # Somebody removed the original first, so the repost goes too.
            self._delete(repost)

    def _delete(self, message: Json) -> None:
        messages.delete(self.world, message["channel_id"], message["id"])

    def repost(self, original: Json, member: Json, text: str) -> Json:
        channel = self.world.channel(original["channel_id"])
        system = systems.system_of(self.world, original["author"]["id"]) or {}
        # One webhook serves everybody in a channel and its threads.
        webhook_id = str(int(channel.get("parent_id") or channel["id"]) + 500)
        name = " ".join(filter(None, [member["display_name"] or member["name"], system.get("tag")]))
        author = {"id": webhook_id, "username": name, "discriminator": "0000", "avatar": None, "bot": True}
        target = original.get("referenced_message")
        embeds = [_reply_embed(channel, target)] if target else original["embeds"]
        body = {"content": text, "attachments": original["attachments"], "embeds": embeds}
        return messages.publish(self.world, channel, author, body, webhook_id=webhook_id, application_id=APPLICATION_ID)

    def save(self, original: Json, repost: Json, member: Json) -> None:
        row = {"id": repost["id"], "original": original["id"], "sender": original["author"]["id"]}
        place = {"channel": repost["channel_id"], "guild": self.world.channel(repost["channel_id"])["guild_id"]}
        self.rows.append({**row, **place, "timestamp": repost["timestamp"], "member": member["uuid"]})
        del self.rows[:-KEPT_ROWS]

    def delete_by_reaction(self, message_id: str, account_id: str) -> None:
        """What ❌ does, for the system that sent the message."""
        row = next((row for row in self.rows if row["id"] == message_id), None)
        if not row or systems.system_of(self.world, row["sender"]) is not systems.system_of(self.world, account_id):
            raise ApiError(403, 50013, "Missing Permissions")
        self.rows.remove(row)
        messages.delete(self.world, row["channel"], message_id)

    def _obey(self, command: Json, system: Json, word: str, rest: str) -> None:
        if word in ("autoproxy", "ap"):
            system["autoproxy"] = (systems.member_named(system, rest) or {}).get("uuid")
            return
        if word == "unlink":
            account_id = rest.strip("<@!> ") or command["author"]["id"]
            if account_id in system["accounts"] and len(system["accounts"]) > 1:
                system["accounts"].remove(account_id)
            return
        sent = {row["id"] for row in self.rows if row["sender"] == command["author"]["id"]}
        last = next(
            (each for each in reversed(messages.history(self.world, command["channel_id"])) if each["id"] in sent), None
        )
        if last and word in ("edit", "e") and rest:
            messages.edit(self.world, last, {"content": rest})
            self._delete(command)
        elif last and word in ("reproxy", "rp") and (member := systems.member_named(system, rest)):
            copy = command | {name: last[name] for name in ("attachments", "embeds")} | {"referenced_message": None}
            self.save(command, self.repost(copy, member, last["content"]), member)
            self._delete(last)
            self._delete(command)

    def find(self, message_id: str) -> Json | None:
        row = next((row for row in self.rows if message_id in (row["id"], row["original"])), None)
        if row is None:
            return None
        system = systems.system_of(self.world, row["sender"]) or {"members": []}
        member = next((each for each in system["members"] if each["uuid"] == row["member"]), None)
        return row | {"member": member, "system": member and systems.public_part(system)}

    def find_system(self, reference: str) -> Json | None:
        """By one of its ids, or by the id of one of its accounts."""
        known = self.world.state.get("systems", [])
        found = next((each for each in known if reference in (each["id"], each["uuid"], *each["accounts"])), None)
        return found and systems.public_part(found)

    def rate_limit_wait(self, now: float) -> float | None:
        """Seconds that a refused request is told to wait, or None if it may pass.

        PluralKit's limit is a token bucket. The request that takes the last token is refused too, with no wait.
        """
        tokens = LOOKUPS_PER_SECOND * (1 - max(self.bucket_full_at - now, 0))
        if tokens < 1:
            return (1 - tokens) / LOOKUPS_PER_SECOND
        self.bucket_full_at = max(self.bucket_full_at, now) + 1 / LOOKUPS_PER_SECOND
        return 0 if tokens < 2 else None

    async def serve(self, request: web.Request) -> web.Response:
        now, reference = time.monotonic(), request.match_info["id"]
        with self.world.lock:
            self.lookups.append((now, reference))
            del self.lookups[:-KEPT_ROWS]
            if not request.headers.get("User-Agent"):
                return web.Response(status=400)
            if (wait := self.rate_limit_wait(now)) is not None:
                body = {"message": "429: too many requests", "retry_after": math.ceil(wait * 1000), "code": 0}
                return json_response(body, 429)
            if request.match_info["kind"] == "systems":
                found, missing = self.find_system(reference), {"message": "System not found.", "code": 20001}
            else:
                found, missing = self.find(reference), {"message": "Message not found.", "code": 20006}
            return json_response(found or missing, 200 if found else 404)


def _reply_embed(channel: Json, target: Json) -> Json:
    link = f"https://discord.com/channels/{channel['guild_id']}/{channel['id']}/{target['id']}"
    name = target["author"].get("global_name") or target["author"]["username"]
    return {
        "type": "rich",
        "author": {"name": f"{name}\u2004\u21a9\ufe0f"},
        "description": f"**[Reply to:]({link})** {target['content'][:100]}",
    }
