"""The part of Discord's REST API that the bot uses."""

import json
import time
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web

from tomori.sandbox import commands, messages, moderation, pictures, pins, reactions, threads
from tomori.sandbox.gateway import IDENTIFIES_A_DAY, PATH, Gateway
from tomori.sandbox.interactions import Interactions
from tomori.sandbox.world import BOT_ID, ApiError, Json, World, invalid
from tomori.servers.permissions import VOICE_CHANNELS, Permission

PREFIX = "/api/v10"
TYPING_SECONDS = 10
INTENT_FLAGS = {"members": 1 << 15, "message_content": 1 << 19}

Route = tuple[str, str, Callable[..., Any]]


def json_response(body: Any, status: int = 200, headers: dict[str, str] | None = None) -> web.Response:
    # With a charset in its content type, nextcord would not read this as JSON.
    return web.Response(body=json.dumps(body).encode(), status=status, content_type="application/json", headers=headers)


async def read_body(request: web.Request) -> Any:
    """A request's JSON. Uploaded files become attachments that carry their content."""
    if request.content_type != "multipart/form-data":
        return await request.json() if request.body_exists else None
    form = await request.post()
    body = json.loads(str(form["payload_json"]))
    for index, attachment in enumerate(body.get("attachments", [])):
        upload = form[f"files[{index}]"]
        assert isinstance(upload, web.FileField)
        upload.file.seek(0)
        attachment.update(pictures.describe_upload(upload.file.read()))
    return body


def _bucket(method: str, path: str) -> str:
    """Routes with the same name share a limit. An interaction's first answer has none."""
    if path.startswith("/interactions/"):
        return ""
    shared = {"/roles/": "roles", "/webhooks/": "webhook", "/commands": "commands", "/reactions/": "reactions"}
    usual = "read" if method == "GET" and "/messages" in path else f"{method} {path}"
    return next((name for part, name in shared.items() if part in path), usual)


class Rest:
    def __init__(self, world: World, interactions: Interactions, gateway: Gateway) -> None:
        self.world, self.interactions, self.gateway = world, interactions, gateway
        self.limits, self.faults = gateway.limits, gateway.faults

    def routes(self) -> list[web.RouteDef]:
        world, interactions = self.world, self.interactions
        role = "/guilds/{guild}/members/{user}/roles/{role}"
        table: list[Route] = [
            ("GET", "/users/@me", lambda **_: world.bot),
            ("GET", "/gateway", self.gateway_address),
            ("GET", "/gateway/bot", self.gateway_address),
            ("GET", "/oauth2/applications/@me", self.application),
            ("POST", "/users/@me/channels", lambda body, **_: world.dm_channel(str(body["recipient_id"]))),
            ("GET", "/channels/{channel}/messages", self.history),
            ("GET", "/channels/{channel}/messages/pins", self.pinned),
            ("GET", "/channels/{channel}/messages/{message}", self.message),
            *self.message_routes(),
            *self.thread_routes(),
            (
                "POST",
                "/channels/{channel}/messages",
                lambda channel, body, **_: messages.send(world, channel, BOT_ID, body),
            ),
            ("POST", "/channels/{channel}/typing", self.typing),
            (
                "PATCH",
                "/guilds/{guild}/members/{user}",
                lambda guild, user, body, **_: moderation.change_member(world, guild, user, body),
            ),
            ("PUT", role, lambda guild, user, role, **_: world.set_role_as_bot(guild, user, role, held=True)),
            ("DELETE", role, lambda guild, user, role, **_: world.set_role_as_bot(guild, user, role, held=False)),
            ("PUT", "/applications/{app}/commands", lambda body, **_: commands.overwrite(world, commands.GLOBAL, body)),
            (
                "PUT",
                "/applications/{app}/guilds/{guild}/commands",
                lambda guild, body, **_: commands.overwrite(world, guild, body),
            ),
            ("POST", "/interactions/{id}/{token}/callback", self.callback),
            (
                "DELETE",
                "/webhooks/{app}/{token}/messages/@original",
                lambda token, **_: interactions.delete_original(token),
            ),
            ("POST", "/webhooks/{app}/{token}", lambda token, body, **_: interactions.follow_up(token, body)),
            (
                "PATCH",
                "/webhooks/{app}/{token}/messages/@original",
                lambda token, body, **_: interactions.edit_original(token, body),
            ),
        ]
        return [
            web.route(method, PREFIX + path, self.endpoint(action, _bucket(method, path)))
            for method, path, action in table
        ]

    def message_routes(self) -> list[Route]:
        def on_message(action: Callable[..., Any], *passed: str, **fixed: Any) -> Callable[..., Any]:
            return lambda channel, message, **parts: action(
                self.world, channel, message, BOT_ID, *(parts[name] for name in passed), **fixed
            )

        path, pin = "/channels/{channel}/messages/{message}", "/channels/{channel}/messages/pins/{message}"
        return [
            ("PATCH", path, on_message(messages.edit_as, "body")),
            ("DELETE", path, on_message(messages.delete_as)),
            ("PUT", pin, on_message(pins.set_pinned, pinned=True)),
            ("DELETE", pin, on_message(pins.set_pinned, pinned=False)),
            ("PUT", path + "/reactions/{emoji}/@me", on_message(reactions.add, "emoji")),
            ("DELETE", path + "/reactions/{emoji}/@me", on_message(reactions.remove, "emoji")),
            ("POST", path + "/threads", on_message(threads.start_on_message, "body")),
        ]

    def thread_routes(self) -> list[Route]:
        world, path = self.world, "/channels/{channel}"
        return [
            ("POST", path + "/threads", lambda channel, body, **_: threads.start(world, channel, BOT_ID, body)),
            ("PATCH", path, lambda channel, body, **_: threads.change(world, channel, BOT_ID, body)),
            (
                "PUT",
                path + "/thread-members/{user}",
                lambda channel, user, **_: threads.add_member(world, channel, user, by=BOT_ID),
            ),
        ]

    def callback(self, request: web.Request, token: str, body: Json, **_: Any) -> Json | None:
        return self.interactions.respond(token, body, with_response=request.query.get("with_response") == "true")

    def endpoint(self, action: Callable[..., Any], bucket: str) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            if self.faults.outage:
                return web.Response(status=503, text="upstream connect error")
            # Clients take a 429 without this header for a ban by Cloudflare.
            parts, headers = request.match_info, {"Via": "1.1 sandbox"}
            try:
                # An interaction's own token stands in for the bot's.
                if "token" not in parts and request.headers.get("Authorization") != f"Bot {self.world.token}":
                    raise ApiError(401, 0, "401: Unauthorized")
                body = await read_body(request)
                with self.world.lock:
                    resource = parts.get("channel") or parts.get("guild") or parts.get("token") or ""
                    headers |= self.limits.count(bucket, resource, is_interaction="token" in parts)
                    if request.content_type == "multipart/form-data":
                        pictures.store_uploads(self.world, body)
                    result = action(request=request, body=body, **parts)
                    if result is None:
                        return web.Response(status=204, headers=headers)
                    return json_response(result, headers=headers)
            except ApiError as error:
                return json_response(error.body, error.status, headers | error.headers)

        return handle

    def gateway_address(self, request: web.Request, **_: Any) -> Json:
        limit = {
            "total": IDENTIFIES_A_DAY,
            "remaining": self.gateway.identifies_left,
            "reset_after": 24 * 3600 * 1000,
            "max_concurrency": self.gateway.max_concurrency,
        }
        return {"url": f"ws://{request.host}{PATH}", "shards": self.gateway.shards, "session_start_limit": limit}

    def application(self, **_: Any) -> Json:
        return {"id": BOT_ID, "name": "Tomori", "flags": sum(INTENT_FLAGS[name] for name in self.world.enabled_intents)}

    def history(self, request: web.Request, channel: str, **_: Any) -> list[Json]:
        limit, before = int(request.query.get("limit", 50)), int(request.query.get("before", 2**63))
        if not 1 <= limit <= 100:
            raise invalid("limit must be between 1 and 100")
        self.require_reading(channel)
        if not self.world.may(BOT_ID, self.world.channel(channel), Permission.READ_MESSAGE_HISTORY):
            return []
        newest_first = reversed(messages.history(self.world, channel))
        return [each for each in newest_first if int(each["id"]) < before and not each["flags"] & messages.EPHEMERAL][
            :limit
        ]

    def pinned(self, request: web.Request, channel: str, **_: Any) -> Json:
        self.require_reading(channel)
        if not self.world.may(BOT_ID, self.world.channel(channel), Permission.READ_MESSAGE_HISTORY):
            return {"items": [], "has_more": False}
        query = request.query
        return pins.page(self.world, channel, limit=int(query.get("limit", 50)), before=query.get("before"))

    def message(self, channel: str, message: str, **_: Any) -> Json:
        self.require_reading(channel, Permission.READ_MESSAGE_HISTORY)
        return messages.find_public(self.world, channel, message)

    def require_reading(self, channel_id: str, *permissions: Permission) -> None:
        channel = self.world.channel(channel_id)
        if channel["type"] in VOICE_CHANNELS and not self.world.may(BOT_ID, channel, Permission.CONNECT):
            raise ApiError(403, 50001, "Missing Access")
        self.world.require(BOT_ID, channel, *permissions)

    def typing(self, channel: str, **_: Any) -> None:
        self.world.require(BOT_ID, self.world.channel(channel))
        self.world.typing_until[channel] = time.monotonic() + TYPING_SECONDS
