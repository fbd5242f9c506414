"""Posting, editing and deleting messages, with Discord's limits."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from tomori.sandbox.bounds import check_body
from tomori.sandbox.world import BOT_ID, ApiError, Json, World, invalid, now
from tomori.servers.permissions import HOLDS_MESSAGES, THREADS, ChannelType, Permission

KEPT_PER_CHANNEL = 200
NONCE_LIFETIME = timedelta(minutes=3)
EPHEMERAL = 64
HAS_SNAPSHOT = 1 << 14
THREAD_STARTER_TYPE = 21
SNAPSHOT_FIELDS = ("type", "content", "embeds", "attachments", "timestamp", "flags", "mentions", "sticker_items")


def history(world: World, channel_id: str) -> list[Json]:
    """Oldest first, private replies included."""
    messages: list[Json] = world.state["messages"].setdefault(channel_id, [])
    return messages


def find(world: World, channel_id: str, message_id: str) -> Json:
    found = next((message for message in history(world, channel_id) if message["id"] == message_id), None)
    if found is None:
        raise ApiError(404, 10008, "Unknown Message")
    return found


def send(world: World, channel_id: str, author_id: str, body: Json) -> Json:
    """A member or the bot writes in a channel."""
    channel = world.channel(channel_id)
    check_body(body)
    writing = Permission.SEND_MESSAGES_IN_THREADS if channel["type"] in THREADS else Permission.SEND_MESSAGES
    world.require(author_id, channel, writing, *([Permission.EMBED_LINKS] if body.get("embeds") else []))
    if channel["type"] == ChannelType.DM:
        if author_id == BOT_ID and channel["recipients"][0]["id"] in world.state["closed_dms"]:
            raise ApiError(403, 50007, "Cannot send messages to this user")
    elif channel["type"] not in HOLDS_MESSAGES:
        raise ApiError(400, 50008, "Cannot send messages in a non-text channel")
    if body.get("message_reference") and not world.may(author_id, channel, Permission.READ_MESSAGE_HISTORY):
        raise ApiError(400, 160002, "Cannot reply without permission to read message history")
    thread = channel.get("thread_metadata", {})
    if thread.get("locked") and not world.may(author_id, channel, Permission.MANAGE_THREADS):
        raise ApiError(403, 160005, "Thread is locked")
    if thread.get("archived"):
        world.change_thread(channel, archived=False)
    if author_id == BOT_ID:
        world.typing_until.pop(channel_id, None)
    return _with_same_nonce(world, channel_id, author_id, body) or publish(world, channel, world.user(author_id), body)


def _with_same_nonce(world: World, channel_id: str, author_id: str, body: Json) -> Json | None:
    recent = (datetime.now(UTC) - NONCE_LIFETIME).isoformat()
    for message in history(world, channel_id) if body.get("enforce_nonce") else []:
        if (
            message.get("nonce") == body["nonce"]
            and message["author"]["id"] == author_id
            and message["timestamp"] > recent
        ):
            return message
    return None


def publish(world: World, channel: Json, author: Json, body: Json, **extra: Any) -> Json:
    """Store a message and tell the gateway, with no checks. Webhooks and interaction replies start here."""
    message: Json = {
        "id": world.new_id(),
        "type": 0,
        "channel_id": channel["id"],
        "author": author,
        "timestamp": now(),
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "flags": body.get("flags", 0),
        **{name: body.get(name) or [] for name in ("embeds", "attachments", "components")},
        **{name: body[name] for name in ("nonce", "sticker_items") if name in body},
        **_text_and_pings(world, channel, body),
        **extra,
    }
    if reference := body.get("message_reference"):
        _make_reply(world, message, reference, body.get("allowed_mentions"))
    kept = history(world, channel["id"])
    kept.append(message)
    del kept[:-KEPT_PER_CHANNEL]
    _emit(world, "MESSAGE_CREATE", channel, message)
    return message


def forward(world: World, channel_id: str, author_id: str, source: Json) -> Json:
    """A member forwards a message. The copy does not say who wrote it."""
    channel, origin = world.channel(channel_id), world.channel(source["channel_id"])
    world.require(author_id, origin, Permission.READ_MESSAGE_HISTORY)
    world.require(author_id, channel, Permission.SEND_MESSAGES)
    reference = {"type": 1, "channel_id": origin["id"], "message_id": source["id"]}
    return publish(
        world,
        channel,
        world.user(author_id),
        {"flags": HAS_SNAPSHOT},
        message_reference=reference | ({"guild_id": origin["guild_id"]} if "guild_id" in origin else {}),
        message_snapshots=[{"message": {name: source[name] for name in SNAPSHOT_FIELDS if name in source}}],
    )


def start_thread(world: World, starter: Json, author_id: str, name: str) -> Json:
    """A member starts a thread from a message. The thread takes that message's id, and the message stays outside it."""
    guild_id = world.channel(starter["channel_id"])["guild_id"]
    thread = {
        "id": starter["id"],
        "guild_id": guild_id,
        "type": int(ChannelType.PUBLIC_THREAD),
        "name": name,
        "parent_id": starter["channel_id"],
        "thread_metadata": {"archived": False, "locked": False},
    }
    world.guild(guild_id)["channels"][thread["id"]] = thread
    world.emit("THREAD_CREATE", thread)
    reference = {"type": 0, "guild_id": guild_id, "channel_id": starter["channel_id"], "message_id": starter["id"]}
    about = {"type": THREAD_STARTER_TYPE, "message_reference": reference, "referenced_message": starter}
    publish(world, thread, world.user(author_id), {}, **about)
    return thread


def _text_and_pings(world: World, channel: Json, body: Json) -> Json:
    content = body.get("content") or ""
    allowed = body.get("allowed_mentions") or {"parse": ["users", "roles", "everyone"]}

    def pinged(pattern: str, kind: str) -> list[str]:
        ids = dict.fromkeys(re.findall(pattern, content))
        return [each for each in ids if kind in allowed.get("parse", []) or each in allowed.get(kind, [])]

    present = world.guild(channel["guild_id"])["members"] if "guild_id" in channel else {BOT_ID: {"user": world.bot}}
    return {
        "content": content,
        "mentions": [present[each]["user"] for each in pinged(r"<@!?(\d+)>", "users") if each in present],
        "mention_roles": pinged(r"<@&(\d+)>", "roles"),
        "mention_everyone": "everyone" in allowed.get("parse", []) and bool(re.search("@everyone|@here", content)),
    }


def _make_reply(world: World, message: Json, reference: Json, allowed_mentions: Json | None) -> None:
    try:
        target = find(world, message["channel_id"], str(reference["message_id"]))
    except ApiError:
        if reference.get("fail_if_not_exists", True):
            raise invalid("message_reference: Unknown message") from None
        return
    message["type"] = 19
    message["message_reference"] = {"message_id": target["id"], "channel_id": target["channel_id"]}
    message["referenced_message"] = {name: part for name, part in target.items() if name != "referenced_message"}
    pings = allowed_mentions is None or allowed_mentions.get("replied_user")
    if pings and "webhook_id" not in target and target["author"] not in message["mentions"]:
        message["mentions"].append(target["author"])


def edit(world: World, message: Json, body: Json) -> Json:
    channel = world.channel(message["channel_id"])
    message.update({name: body[name] for name in ("embeds", "attachments") if name in body}, edited_timestamp=now())
    if "content" in body:
        message.update(_text_and_pings(world, channel, body))
    _emit(world, "MESSAGE_UPDATE", channel, message)
    return message


def delete(world: World, channel_id: str, message_id: str) -> None:
    history(world, channel_id).remove(find(world, channel_id, message_id))
    guild_id = world.channel(channel_id).get("guild_id")
    world.emit(
        "MESSAGE_DELETE", {"id": message_id, "channel_id": channel_id} | ({"guild_id": guild_id} if guild_id else {})
    )


def _emit(world: World, name: str, channel: Json, message: Json) -> None:
    if message["flags"] & EPHEMERAL or not world.may(BOT_ID, channel, Permission.VIEW_CHANNEL):
        return
    event = dict(message)
    if "guild_id" in channel:
        event["guild_id"] = channel["guild_id"]
        if author := world.guild(channel["guild_id"])["members"].get(message["author"]["id"]):
            event["member"] = {key: value for key, value in author.items() if key != "user"}
    world.emit(name, event)
