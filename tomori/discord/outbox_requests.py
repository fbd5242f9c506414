"""The request to Discord that each kind of outbox item stands for."""

import hashlib
from typing import Any

from tomori.discord.events import Payload
from tomori.discord.http import DiscordError, Http
from tomori.discord.models import OutboxItem

Kind = OutboxItem.Kind

REPLY_NEEDS_HISTORY = 160002
CHANNEL = "/channels/{channel_id}"
MESSAGE = CHANNEL + "/messages/{message_id}"
MEMBER = "/guilds/{guild_id}/members/{user_id}"


async def send(http: Http, item: OutboxItem, payload: Payload, application_id: int) -> int | None:
    """Returns the id of the message or the thread, where one was made."""
    if item.kind == Kind.SEND_MESSAGE:
        return await _post(http, item, payload["channel"], payload["body"])
    if item.kind == Kind.SEND_DM:
        channel = await http.request("POST", "/users/@me/channels", json={"recipient_id": str(item.account_id)})
        return await _post(http, item, channel["id"], payload["body"])
    method, path = _route(item.kind, payload)
    parts: dict[str, Any] = {
        "application_id": application_id,
        "guild_id": item.server_id,
        "user_id": item.account_id,
        **{f"{name}_id": payload.get(name) for name in ("channel", "message", "role")},
        "emoji": payload.get("emoji"),
    }
    answer = await http.request(
        method,
        path,
        json=payload.get("commands", payload.get("body")),
        reason=payload.get("reason"),
        server_id=item.server_id,
        **{name: part for name, part in parts.items() if f"{{{name}}}" in path},
    )
    return int(answer["id"]) if item.kind == Kind.START_THREAD else None


def _route(kind: str, payload: Payload) -> tuple[str, str]:
    routes: dict[str, tuple[str, str]] = {
        Kind.ADD_ROLE: ("PUT", MEMBER + "/roles/{role_id}"),
        Kind.REMOVE_ROLE: ("DELETE", MEMBER + "/roles/{role_id}"),
        Kind.TIME_OUT: ("PATCH", MEMBER),
        Kind.SET_NICKNAME: ("PATCH", MEMBER),
        Kind.EDIT_MESSAGE: ("PATCH", MESSAGE),
        Kind.DELETE_MESSAGE: ("DELETE", MESSAGE),
        Kind.ADD_REACTION: ("PUT", MESSAGE + "/reactions/{emoji}/@me"),
        Kind.PIN_MESSAGE: ("PUT", CHANNEL + "/messages/pins/{message_id}"),
        Kind.UNPIN_MESSAGE: ("DELETE", CHANNEL + "/messages/pins/{message_id}"),
        Kind.START_THREAD: ("POST", (MESSAGE if payload.get("message") else CHANNEL) + "/threads"),
        Kind.ADD_TO_THREAD: ("PUT", CHANNEL + "/thread-members/{user_id}"),
        Kind.CLOSE_THREAD: ("PATCH", CHANNEL),
        Kind.SET_COMMANDS: ("PUT", "/applications/{application_id}/guilds/{guild_id}/commands"),
    }
    return routes[kind]


async def _post(http: Http, item: OutboxItem, channel_id: str, body: Payload) -> int:
    # The time tells apart two installations, or a restored backup, that count their keys alike.
    nonce = hashlib.sha256(f"{item.key} {item.created_at.isoformat()}".encode()).hexdigest()[:25]
    try:
        posted = await http.request(
            "POST",
            CHANNEL + "/messages",
            json={**body, "nonce": nonce, "enforce_nonce": True},
            server_id=item.server_id,
            # It waits in the outbox, where a restart cannot mistake it for one that may have been posted.
            max_wait=0,
            channel_id=channel_id,
        )
    except DiscordError as error:
        if error.code != REPLY_NEEDS_HISTORY or "message_reference" not in body:
            raise
        plain = {name: part for name, part in body.items() if name != "message_reference"}
        return await _post(http, item, channel_id, plain)
    return int(posted["id"])
