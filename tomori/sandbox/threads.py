"""Starting threads, adding people to them, and archiving and locking them."""

from tomori.sandbox import messages
from tomori.sandbox.world import ApiError, Json, World, invalid, now
from tomori.servers.permissions import THREADS, ChannelType, Permission

HAS_THREAD = 1 << 5
MOST_ACTIVE = MOST_MEMBERS = 1000
ARCHIVE_MINUTES = (60, 1440, 4320, 10080)
PUBLIC_KINDS = {ChannelType.TEXT: ChannelType.PUBLIC_THREAD, ChannelType.ANNOUNCEMENT: ChannelType.ANNOUNCEMENT_THREAD}


def start(world: World, channel_id: str, user_id: str, body: Json) -> Json:
    """Without a type, Discord makes it private."""
    parent, kind = world.channel(channel_id), body.get("type", ChannelType.PRIVATE_THREAD)
    if kind not in THREADS:
        raise invalid("type: Value must be one of (10, 11, 12).")
    thread = _create(world, parent, user_id, body, kind, world.new_id())
    if kind != ChannelType.PRIVATE_THREAD:
        about = {"type": messages.THREAD_NOTICE, "message_reference": {"type": 0, "channel_id": thread["id"]}}
        notice = {"content": thread["name"], "allowed_mentions": {}}
        messages.publish(world, parent, world.user(user_id), notice, id=thread["id"], **about)
    return thread


def start_on_message(world: World, channel_id: str, message_id: str, user_id: str, body: Json) -> Json:
    """The thread takes that message's id, and the message stays outside it."""
    parent = world.channel(channel_id)
    world.require(user_id, parent, Permission.READ_MESSAGE_HISTORY)
    starter = messages.find_public(world, channel_id, message_id)
    if message_id in world.state["thread_members"]:
        raise ApiError(400, 160004, "A thread has already been created for this message")
    thread = _create(world, parent, user_id, body, PUBLIC_KINDS.get(parent["type"], 0), message_id)
    starter["flags"] |= HAS_THREAD
    messages.announce(world, "MESSAGE_UPDATE", parent, starter)
    reference = {"type": 0, "guild_id": parent["guild_id"], "channel_id": channel_id, "message_id": message_id}
    about = {"type": messages.THREAD_STARTER, "message_reference": reference, "referenced_message": starter}
    messages.publish(world, thread, world.user(user_id), {}, **about)
    return thread


def _create(world: World, parent: Json, user_id: str, body: Json, kind: int, thread_id: str) -> Json:
    is_private = kind == ChannelType.PRIVATE_THREAD
    if not (parent["type"] == ChannelType.TEXT if is_private else PUBLIC_KINDS.get(parent["type"]) == kind):
        raise _wrong_kind_of_channel()
    world.require(
        user_id, parent, Permission.CREATE_PRIVATE_THREADS if is_private else Permission.CREATE_PUBLIC_THREADS
    )
    _check_settings({"name": "", **body})
    channels = world.guild(parent["guild_id"])["channels"]
    if sum(each.get("thread_metadata", {}).get("archived") is False for each in channels.values()) >= MOST_ACTIVE:
        raise ApiError(400, 160006, "Maximum number of active threads reached")
    metadata = {
        "archived": False,
        "locked": False,
        "archive_timestamp": now(),
        "auto_archive_duration": body.get("auto_archive_duration", 4320),
    }
    thread = channels[thread_id] = {
        "id": thread_id,
        "guild_id": parent["guild_id"],
        "type": int(kind),
        "name": body["name"],
        "parent_id": parent["id"],
        "owner_id": user_id,
        "thread_metadata": metadata | ({"invitable": body.get("invitable", True)} if is_private else {}),
    }
    world.state["thread_members"][thread_id] = [user_id]
    world.emit_in(thread, "THREAD_CREATE", thread | {"newly_created": True})
    return thread


def add_member(world: World, thread_id: str, user_id: str, *, by: str) -> None:
    thread = _thread(world, thread_id)
    world.require(by, thread, Permission.SEND_MESSAGES_IN_THREADS)
    world.require_active(thread)
    if not world.may_invite(by, thread):
        raise ApiError(403, 50001, "Missing Access")
    world.require(user_id, world.channel(thread["parent_id"]))
    if len({*world.thread_members(thread), user_id}) > MOST_MEMBERS:
        raise ApiError(400, 30033, f"Maximum number of thread participants has been reached ({MOST_MEMBERS})")
    world.join_thread(thread, user_id)


def change(world: World, thread_id: str, user_id: str, body: Json) -> Json:
    thread = _thread(world, thread_id)
    only_reopens = body == {"archived": False} and not thread.get("thread_metadata", {}).get("locked")
    is_allowed = only_reopens or (thread.get("owner_id") == user_id and "locked" not in body)
    world.require(user_id, thread, *([] if is_allowed else [Permission.MANAGE_THREADS]))
    if body.get("archived") is not False:
        world.require_active(thread)
    _check_settings(body)
    thread["name"] = body.get("name", thread["name"])
    settings = ("archived", "locked", "invitable", "auto_archive_duration")
    world.change_thread(thread, **{name: body[name] for name in settings if name in body})
    return thread


def _thread(world: World, thread_id: str) -> Json:
    thread = world.channel(thread_id)
    if thread["type"] not in THREADS:
        raise _wrong_kind_of_channel()
    return thread


def _check_settings(body: Json) -> None:
    if "name" in body and not 1 <= len(body["name"].strip()) <= 100:
        raise invalid("name: Must be between 1 and 100 in length.")
    if body.get("auto_archive_duration", 60) not in ARCHIVE_MINUTES:
        raise invalid(f"auto_archive_duration: Value must be one of {ARCHIVE_MINUTES}.")


def _wrong_kind_of_channel() -> ApiError:
    return ApiError(400, 50024, "Cannot execute action on this channel type")
