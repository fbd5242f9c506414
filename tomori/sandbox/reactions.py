"""Reactions. A message carries their counts, and the world keeps who gave each."""

from tomori.sandbox import emoji, messages
from tomori.sandbox.world import BOT_ID, ApiError, Json, World
from tomori.servers.permissions import Permission

MOST_KINDS = 20


def givers(world: World, message: Json) -> dict[str, list[str]]:
    """Their ids, by emoji."""
    found: dict[str, list[str]] = world.state["reactions"].get(message["id"], {})
    return found


def add(world: World, channel_id: str, message_id: str, user_id: str, written: str) -> None:
    channel, message = _target(world, channel_id, message_id, user_id, written)
    given = givers(world, message)
    is_new = written not in given
    world.require(user_id, channel, Permission.READ_MESSAGE_HISTORY, *[Permission.ADD_REACTIONS] * is_new)
    world.require_no_timeout(user_id, channel)
    if is_new and user_id == BOT_ID and not _bot_can_use(world, written):
        raise _unknown_emoji()
    if is_new and len(given) >= MOST_KINDS:
        raise ApiError(400, 30010, f"Maximum number of reactions reached ({MOST_KINDS})")
    if user_id in given.get(written, []):
        return
    _store(world, message, given | {written: [*given.get(written, []), user_id]})
    event = _event(channel, message, user_id, written)
    if "guild_id" in channel:
        event["member"] = world.member(channel["guild_id"], user_id)
    if "webhook_id" not in message:
        event["message_author_id"] = message["author"]["id"]
    world.emit_in(channel, "MESSAGE_REACTION_ADD", event)


def remove(world: World, channel_id: str, message_id: str, user_id: str, written: str) -> None:
    channel, message = _target(world, channel_id, message_id, user_id, written)
    given = givers(world, message)
    if user_id in given.get(written, []):
        _store(world, message, given | {written: [each for each in given[written] if each != user_id]})
        world.emit_in(channel, "MESSAGE_REACTION_REMOVE", _event(channel, message, user_id, written))


def _target(world: World, channel_id: str, message_id: str, user_id: str, written: str) -> tuple[Json, Json]:
    channel = world.channel(channel_id)
    world.require(user_id, channel)
    message = messages.find_public(world, channel_id, message_id)
    world.require_active(channel)
    if emoji.parse(written) is None:
        raise _unknown_emoji()
    return channel, message


def _unknown_emoji() -> ApiError:
    return ApiError(400, 10014, "Unknown Emoji")


def _bot_can_use(world: World, written: str) -> bool:
    custom_id = (emoji.parse(written) or {}).get("id")
    known = (each["id"] for guild in world.guilds.values() for each in guild.get("emojis", []))
    return custom_id is None or custom_id in known


def _store(world: World, message: Json, given: dict[str, list[str]]) -> None:
    kept = world.state["reactions"][message["id"]] = {written: ids for written, ids in given.items() if ids}
    message["reactions"] = [
        {
            "emoji": emoji.parse(written),
            "count": len(ids),
            "count_details": {"burst": 0, "normal": len(ids)},
            "me": BOT_ID in ids,
            "me_burst": False,
            "burst_colors": [],
        }
        for written, ids in kept.items()
    ]
    if not kept:
        del message["reactions"]


def _event(channel: Json, message: Json, user_id: str, written: str) -> Json:
    place = {"channel_id": channel["id"], "message_id": message["id"]}
    return {**place, "user_id": user_id, "emoji": emoji.parse(written), "burst": False, "type": 0}
