"""Posting, editing and deleting messages, with Discord's limits."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote

from tomori.sandbox.bounds import check_body
from tomori.sandbox.world import BOT_ID, ApiError, Json, World, invalid, now
from tomori.servers.permissions import HOLDS_MESSAGES, THREADS, ChannelType, Permission

KEPT_PER_CHANNEL = 200
NONCE_LIFETIME = timedelta(minutes=3)
EPHEMERAL, LOADING = 64, 128
HAS_SNAPSHOT = 1 << 14
PIN_NOTICE, THREAD_NOTICE, THREAD_STARTER = 6, 18, 21
# An ordinary message, a reply, and the answer to a command. Discord itself writes the other types.
WRITTEN_TYPES = (0, 19, 20)
LISTS = ("embeds", "attachments", "components")
NEEDED_FOR = {"embeds": Permission.EMBED_LINKS, "attachments": Permission.ATTACH_FILES}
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


def find_public(world: World, channel_id: str, message_id: str) -> Json:
    """Only its interaction's token reaches a private answer."""
    found = find(world, channel_id, message_id)
    if found["flags"] & EPHEMERAL:
        raise ApiError(404, 10008, "Unknown Message")
    return found


def is_shown_to(message: Json, user_id: str) -> bool:
    return not message["flags"] & EPHEMERAL or message["interaction_metadata"]["user"]["id"] == user_id


def require_written(message: Json) -> None:
    if message["type"] not in WRITTEN_TYPES:
        raise ApiError(400, 50021, "Cannot execute action on a system message")


def send(world: World, channel_id: str, author_id: str, body: Json) -> Json:
    """A member or the bot writes in a channel."""
    channel = world.channel(channel_id)
    check_body(body)
    writing = Permission.SEND_MESSAGES_IN_THREADS if channel["type"] in THREADS else Permission.SEND_MESSAGES
    world.require(author_id, channel, writing, *(needed for part, needed in NEEDED_FOR.items() if body.get(part)))
    if channel["type"] == ChannelType.DM:
        if author_id == BOT_ID and channel["recipients"][0]["id"] in world.state["closed_dms"]:
            raise ApiError(403, 50007, "Cannot send messages to this user")
    elif channel["type"] not in HOLDS_MESSAGES:
        raise ApiError(400, 50008, "Cannot send messages in a non-text channel")
    if body.get("message_reference") and not world.may(author_id, channel, Permission.READ_MESSAGE_HISTORY):
        raise ApiError(400, 160002, "Cannot reply without permission to read message history")
    open_for_writing(world, channel, author_id)
    if author_id == BOT_ID:
        world.typing_until.pop(channel_id, None)
    if earlier := _with_same_nonce(world, channel_id, author_id, body):
        return earlier
    attachments = [_uploaded(world, channel_id, each) for each in body.get("attachments") or []]
    message = publish(world, channel, world.user(author_id), body | {"attachments": attachments})
    if channel["type"] in THREADS:
        _bring_into_thread(world, channel, message)
    return message


def open_for_writing(world: World, channel: Json, author_id: str) -> None:
    """A message opens an archived thread again."""
    world.require_unlocked(author_id, channel)
    if channel.get("thread_metadata", {}).get("archived"):
        world.change_thread(channel, archived=False)


def _uploaded(world: World, channel_id: str, attachment: Json) -> Json:
    attachment_id, name = world.new_id(), attachment.get("filename", "file")
    address = f"https://cdn.discordapp.com/attachments/{channel_id}/{attachment_id}/{quote(name)}"
    return {"id": attachment_id, "filename": name, "size": 0, "url": address, "proxy_url": address, **attachment}


def _bring_into_thread(world: World, thread: Json, message: Json) -> None:
    """Writing in a thread joins it, and so does being pinged there."""
    author, parent = message["author"], world.channel(thread["parent_id"])
    for person in (author, *(message["mentions"] if world.may_invite(author["id"], thread) else ())):
        is_member = person["id"] in world.guild(thread["guild_id"])["members"]
        if is_member and world.may(person["id"], parent, Permission.VIEW_CHANNEL):
            world.join_thread(thread, person["id"])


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
        **{name: body.get(name) or [] for name in LISTS},
        **{name: body[name] for name in ("nonce", "sticker_items") if name in body},
        **_text_and_pings(world, channel, author, body),
        **extra,
    }
    if reference := body.get("message_reference"):
        _make_reply(world, message, reference, body.get("allowed_mentions"))
    history(world, channel["id"]).append(message)
    channel["last_message_id"] = message["id"]
    _make_room(world, message)
    announce(world, "MESSAGE_CREATE", channel, message)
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


def _text_and_pings(world: World, channel: Json, author: Json, body: Json) -> Json:
    content, allowed = body.get("content") or "", body.get("allowed_mentions")
    allowed = {"parse": ["users", "roles", "everyone"]} if allowed is None else allowed

    def pinged(pattern: str, kind: str) -> list[str]:
        ids = dict.fromkeys(re.findall(pattern, content))
        return [each for each in ids if kind in allowed.get("parse", []) or each in allowed.get(kind, [])]

    guild = world.guild(channel["guild_id"]) if "guild_id" in channel else {}
    present, roles = guild.get("members", {BOT_ID: {"user": world.bot}}), guild.get("roles", {})

    def may_ping_all() -> bool:
        """A webhook is no member, and needs no permission."""
        return author["id"] not in present or world.may(author["id"], channel, Permission.MENTION_EVERYONE)

    calls_everyone = "everyone" in allowed.get("parse", []) and bool(re.search("@everyone|@here", content))
    return {
        "content": content,
        "mentions": [present[each]["user"] for each in pinged(r"<@!?(\d+)>", "users") if each in present],
        "mention_roles": [
            each
            for each in pinged(r"<@&(\d+)>", "roles")
            if each in roles and (roles[each].get("mentionable") or may_ping_all())
        ],
        "mention_everyone": calls_everyone and may_ping_all(),
    }


def _make_reply(world: World, message: Json, reference: Json, allowed_mentions: Json | None) -> None:
    try:
        target = find_public(world, message["channel_id"], str(reference["message_id"]))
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


def edit_as(world: World, channel_id: str, message_id: str, user_id: str, body: Json) -> Json:
    channel = world.channel(channel_id)
    world.require(user_id, channel, *([Permission.EMBED_LINKS] if body.get("embeds") else []))
    message = find_public(world, channel_id, message_id)
    if message["author"]["id"] != user_id:
        raise ApiError(403, 50005, "Cannot edit a message authored by another user")
    require_written(message)
    world.require_no_timeout(user_id, channel)
    world.require_active(channel)
    world.require_unlocked(user_id, channel)
    check_edit(message, body)
    return edit(world, message, body)


def check_edit(message: Json, body: Json) -> None:
    """The bounds hold for the message as it would become."""
    check_body({name: message[name] for name in ("content", "flags", *LISTS)} | body)


def edit(world: World, message: Json, body: Json) -> Json:
    """With no checks. Only the parts that are given change."""
    channel = world.channel(message["channel_id"])
    # The first text of a deferred answer does not count as an edit.
    message["edited_timestamp"] = None if message["flags"] & LOADING else now()
    message["flags"] &= ~LOADING
    message.update({name: body[name] or [] for name in LISTS if name in body})
    if "content" in body:
        message.update(_text_and_pings(world, channel, message["author"], body))
    announce(world, "MESSAGE_UPDATE", channel, message)
    return message


def delete_as(world: World, channel_id: str, message_id: str, user_id: str) -> None:
    channel = world.channel(channel_id)
    world.require(user_id, channel)
    message = find_public(world, channel_id, message_id)
    if message["type"] == THREAD_STARTER:
        require_written(message)
    if message["author"]["id"] != user_id:
        if channel["type"] == ChannelType.DM:
            raise ApiError(403, 50003, "Cannot execute action on a DM channel")
        world.require(user_id, channel, Permission.MANAGE_MESSAGES)
    thread = channel.get("thread_metadata", {})
    if thread.get("archived"):
        world.require_unlocked(user_id, channel)
    delete(world, channel_id, message_id)


def delete(world: World, channel_id: str, message_id: str) -> None:
    message = find(world, channel_id, message_id)
    _forget(world, message)
    if not message["flags"] & EPHEMERAL:
        world.emit_in(world.channel(channel_id), "MESSAGE_DELETE", {"id": message_id, "channel_id": channel_id})


def _forget(world: World, message: Json) -> None:
    history(world, message["channel_id"]).remove(message)
    world.state["reactions"].pop(message["id"], None)


def _make_room(world: World, newest: Json) -> None:
    """Private answers are counted apart, so that many presses cannot push out the message that was pressed."""
    kept = history(world, newest["channel_id"])
    alike = [each for each in kept if not (each["flags"] ^ newest["flags"]) & EPHEMERAL and not each["pinned"]]
    for message in alike[:-KEPT_PER_CHANNEL]:
        _forget(world, message)


def announce(world: World, name: str, channel: Json, message: Json) -> None:
    if message["flags"] & EPHEMERAL:
        return
    members = world.guild(channel["guild_id"])["members"] if "guild_id" in channel else {}

    def standing(person: Json) -> Json:
        found = members.get(person["id"])
        return {"member": {key: value for key, value in found.items() if key != "user"}} if found else {}

    mentions = [each | standing(each) for each in message["mentions"]]
    world.emit_in(channel, name, message | standing(message["author"]) | {"mentions": mentions})
