"""What an admin does in Discord's server settings: adding and deleting roles and channels, and bringing people in."""

from collections.abc import Collection

from django.utils.text import slugify
from django.utils.translation import gettext as _

from tomori.core.errors import Refused
from tomori.sandbox import messages, people, sample
from tomori.sandbox.world import BOT_ID, ApiError, Json, World, user
from tomori.servers.permissions import THREADS, ChannelType, Permission

MAX_ROLES, MAX_CHANNELS, MAX_PEOPLE = 250, 500, 100
# Among the server's own low ids, so that nobody here can be taken for a real account.
FIRST_PERSON_OFFSET = 500
FOR_ROLE, FOR_MEMBER = 0, 1


def add_role(world: World, guild: Json, name: str, color: int) -> None:
    """As in Discord, it starts at the bottom, where the bot can give it."""
    if len(guild["roles"]) >= MAX_ROLES:
        raise ApiError(400, 30005, f"Maximum number of guild roles reached ({MAX_ROLES})")
    for each in guild["roles"].values():
        each["position"] += each["id"] != guild["id"]
    role = sample.role(world.new_id(), name, 1, color=color)
    guild["roles"][role["id"]] = role
    world.emit("GUILD_ROLE_CREATE", {"guild_id": guild["id"], "role": role})
    world.emit_guild_update(guild)


def delete_role(world: World, guild: Json, role_id: str) -> None:
    _require_ordinary_role(guild, role_id)
    forget_role(guild, role_id)
    world.emit("GUILD_ROLE_DELETE", {"guild_id": guild["id"], "role_id": role_id})


def forget_role(guild: Json, role_id: str) -> None:
    """Discord sends no event for the members who had it."""
    del guild["roles"][role_id]
    for member in guild["members"].values():
        member["roles"] = [each for each in member["roles"] if each != role_id]
    for channel in guild["channels"].values():
        if overwrites := channel.get("permission_overwrites"):
            channel["permission_overwrites"] = [each for each in overwrites if each["id"] != role_id]


def set_role(world: World, guild: Json, user_id: str, role_id: str, *, held: bool) -> None:
    _require_ordinary_role(guild, role_id)
    roles = world.member(guild["id"], user_id)["roles"]
    if (role_id in roles) != held:
        others = [each for each in roles if each != role_id]
        world.change_member(guild["id"], user_id, roles=[*others, role_id] if held else others)


def _require_ordinary_role(guild: Json, role_id: str) -> None:
    if role_id not in guild["roles"]:
        raise ApiError(404, 10011, "Unknown Role")
    if role_id == guild["id"] or guild["roles"][role_id]["managed"]:
        raise ApiError(400, 50028, "Invalid Role")


def add_channel(
    world: World, guild: Json, name: str, *, voice: bool, only_for: Collection[str] | None, bot_sees: bool
) -> None:
    """With `only_for`, it is private: those roles see it, as do administrators."""
    others = channels_of(guild)
    if len(others) >= MAX_CHANNELS:
        raise ApiError(400, 30013, f"Maximum number of guild channels reached ({MAX_CHANNELS})")
    channel = sample.channel(
        guild["id"],
        world.new_id(),
        name if voice else "-".join(name.lower().split()),
        position=1 + max((each["position"] for each in others), default=0),
        denied=0 if only_for is None else Permission.VIEW_CHANNEL,
    )
    channel["type"] = int(ChannelType.VOICE if voice else ChannelType.TEXT)
    if only_for is not None:
        if not set(only_for) <= guild["roles"].keys() - {guild["id"]}:
            raise ApiError(404, 10011, "Unknown Role")
        viewers = dict.fromkeys(only_for, FOR_ROLE) | ({BOT_ID: FOR_MEMBER} if bot_sees else {})
        channel["permission_overwrites"] += [
            overwrite(each, kind, allow=Permission.VIEW_CHANNEL) for each, kind in viewers.items()
        ]
    guild["channels"][channel["id"]] = channel
    world.emit("CHANNEL_CREATE", world.channel_payload(channel))


def channels_of(guild: Json) -> list[Json]:
    """With categories, and without threads."""
    return [each for each in guild["channels"].values() if each["type"] not in THREADS]


def overwrite(holder_id: str, kind: int, *, allow: int = 0, deny: int = 0) -> Json:
    return {"id": holder_id, "type": kind, "allow": str(int(allow)), "deny": str(int(deny))}


def delete_channel(world: World, guild: Json, channel_id: str) -> None:
    """Its threads go with it, and a category's channels stay."""
    if (channel := guild["channels"].get(channel_id)) is None or channel["type"] in THREADS:
        raise ApiError(404, 10003, "Unknown Channel")
    for user_id in guild["members"]:
        if people.voice_channel_of(world, guild["id"], user_id) == channel_id:
            people.move_in_voice(world, guild["id"], user_id, None)
    if guild.get("afk_channel_id") == channel_id:
        people.set_afk_channel(world, guild["id"], None)
    for child in [each for each in guild["channels"].values() if each["parent_id"] == channel_id]:
        if child["type"] in THREADS:
            _forget_channel(world, guild, child["id"])
        else:
            child["parent_id"] = None
            world.emit("CHANNEL_UPDATE", world.channel_payload(child))
    _forget_channel(world, guild, channel_id)
    guild[sample.IS_REBUILT] = True
    world.emit("CHANNEL_DELETE", channel)


def _forget_channel(world: World, guild: Json, channel_id: str) -> None:
    for message in messages.history(world, channel_id):
        world.state["reactions"].pop(message["id"], None)
    del guild["channels"][channel_id], world.state["messages"][channel_id]
    world.state["thread_members"].pop(channel_id, None)


def add_person(world: World, guild: Json, name: str) -> str:
    """They join as anyone would, so the server's graphs greet them. Returns their id."""
    if len(guild["members"]) >= MAX_PEOPLE:
        raise Refused(_("A sandbox server may have at most %(count)d people.") % {"count": MAX_PEOPLE})
    number = FIRST_PERSON_OFFSET + len(guild["members"])
    while str(int(guild["id"]) + number) in guild["members"]:
        number += 1
    person = user(str(int(guild["id"]) + number), name)
    # A username is unique, and has only ASCII.
    person["username"] = f"{slugify(name).replace('-', '_')[:28] or 'member'}{number}"
    people.join(world, guild["id"], person)
    return str(person["id"])
