"""What the dashboard's chat page shows of a sandbox server, as one of its people sees it."""

import time

from tomori.sandbox import commands, emoji, messages, reactions, systems
from tomori.sandbox.world import TIMEOUT, ApiError, Json, World, is_timed_out
from tomori.servers.permissions import HOLDS_MESSAGES, THREADS, VOICE_CHANNELS, ChannelType, Permission

DM = "dm"
SHOWN_MESSAGES = 60
NOTICES = {messages.PIN_NOTICE: "pin", messages.THREAD_NOTICE: "thread"}


def person_in(world: World, guild_id: str, person_id: str | None) -> str:
    ids = [user_id for user_id, member in world.guild(guild_id)["members"].items() if not member["user"].get("bot")]
    if person_id and person_id not in ids:
        raise ApiError(404, 10007, "Unknown Member")
    return str(person_id or ids[0])


def visible_channels(world: World, guild_id: str, person_id: str) -> list[Json]:
    channels = _in_discords_order(world.guild(guild_id))
    return [each for each in channels if world.may(person_id, each, Permission.VIEW_CHANNEL)]


def _in_discords_order(guild: Json) -> list[Json]:
    """Those that hold messages: by category, with text before voice. Threads come last."""

    def place(channel: Json) -> tuple[bool, int, bool, int]:
        if channel["type"] in THREADS:
            return True, 0, False, 0
        category = guild["channels"].get(channel["parent_id"], {})
        return False, category.get("position", -1), channel["type"] in VOICE_CHANNELS, channel["position"]

    return sorted((each for each in guild["channels"].values() if each["type"] in HOLDS_MESSAGES), key=place)


def channel_in(world: World, guild_id: str, person_id: str, channel_id: str) -> Json:
    """One of this server's channels, or the person's own DM."""
    if channel_id == DM:
        return world.dm_channel(person_id)
    found = next((each for each in visible_channels(world, guild_id, person_id) if each["id"] == channel_id), None)
    if found is None:
        raise ApiError(404, 10003, "Unknown Channel")
    return found


def view(world: World, guild_id: str, person_id: str | None, channel_id: str | None) -> Json:
    guild, person_id = world.guild(guild_id), person_in(world, guild_id, person_id)
    channels = visible_channels(world, guild_id, person_id)
    if channel_id not in (DM, *(each["id"] for each in channels)):
        channel_id = channels[0]["id"] if channels else DM
    channel = channel_in(world, guild_id, person_id, str(channel_id))
    shown = [message for message in messages.history(world, channel["id"]) if messages.is_shown_to(message, person_id)]
    system = systems.system_of(world, person_id)
    my_reposts = {row["id"] for row in world.state.get("proxied", []) if row["sender"] == person_id}
    return {
        "person": person_id,
        "channel": channel_id,
        "channels": [_channel(each) for each in channels],
        "afk_channel": guild.get("afk_channel_id"),
        "dm_count": len(messages.history(world, world.dm_channel(person_id)["id"])),
        "roles": [{name: role[name] for name in ("id", "name", "color")} for role in guild["roles"].values()],
        "people": [_person(world, guild_id, member) for member in guild["members"].values()],
        "system": system and _system(system),
        "messages": [
            _message(world, guild, message, person_id) | {"is_my_repost": message["id"] in my_reposts}
            for message in shown[-SHOWN_MESSAGES:]
        ],
        "typing": world.typing_until.get(channel["id"], 0) > time.monotonic(),
        "commands": [
            {"path": path, "description": chain[-1]["description"], "options": chain[-1].get("options", [])}
            for path, (_, chain) in sorted(commands.usable(world, channel.get("guild_id")).items())
        ],
    }


def setup(world: World, guild_id: str) -> Json:
    """The whole server, as its settings list it."""
    guild = world.guild(guild_id)
    roles = sorted(guild["roles"].values(), key=lambda role: world.height(guild_id, role["id"]), reverse=True)
    return {
        "roles": [
            {name: role[name] for name in ("id", "name", "color", "managed")}
            for role in roles
            if role["id"] != guild_id
        ],
        "channels": [_channel(each) for each in _in_discords_order(guild) if each["type"] not in THREADS],
        "afk_channel": guild.get("afk_channel_id"),
        "people": [_person(world, guild_id, each) for each in guild["members"].values() if not each["user"].get("bot")],
    }


def _channel(channel: Json) -> Json:
    kind = channel["type"]
    for_everyone = (each for each in channel.get("permission_overwrites", ()) if each["id"] == channel["guild_id"])
    is_hidden = any(int(each["deny"]) & Permission.VIEW_CHANNEL for each in for_everyone)
    return {
        "id": channel["id"],
        "name": channel["name"],
        "kind": "thread" if kind in THREADS else "voice" if kind in VOICE_CHANNELS else "text",
        "private": is_hidden or kind == ChannelType.PRIVATE_THREAD,
        "closed": channel.get("thread_metadata", {}).get("archived", False),
    }


def _system(system: Json) -> Json:
    members = [
        {"name": each["name"], "tag": each["proxy_tags"][0]["prefix"], "autoproxy": each["uuid"] == system["autoproxy"]}
        for each in system["members"]
    ]
    return {"name": system["name"], "members": members}


def _name(user: Json) -> str:
    return str(user.get("global_name") or user["username"])


def _person(world: World, guild_id: str, member: Json) -> Json:
    user = member["user"]
    in_voice = world.state["voice_states"].get(guild_id, {}).get(user["id"], {})
    return {
        "id": user["id"],
        "name": member["nick"] or _name(user),
        "is_bot": user.get("bot", False),
        "account_name": _name(user),
        "timed_out_until": member[TIMEOUT] if is_timed_out(member) else None,
        "voice": in_voice.get("channel_id"),
        "muted": in_voice.get("self_mute", False),
        "deafened": in_voice.get("self_deaf", False),
        "roles": list(member["roles"]),
        "boosting": member["premium_since"] is not None,
        "uses_pluralkit": systems.system_of(world, user["id"]) is not None,
        "dms_closed": user["id"] in world.state["closed_dms"],
    }


def _message(world: World, guild: Json, message: Json, person_id: str) -> Json:
    channel, author = world.channel(message["channel_id"]), message["author"]
    used, target = message.get("interaction_metadata"), message.get("referenced_message")
    is_moderator = "guild_id" in channel and world.may(person_id, channel, Permission.MANAGE_MESSAGES)

    def name_here(user: Json) -> str:
        return ("guild_id" in channel and guild["members"].get(user["id"], {}).get("nick")) or _name(user)

    return {
        **{name: message[name] for name in ("id", "content", "pinned", *messages.LISTS)},
        "author": {"id": author["id"], "name": name_here(author), "is_bot": author.get("bot", False)},
        "notice": NOTICES.get(message["type"]),
        "at": message["timestamp"],
        "edited": message["edited_timestamp"] is not None,
        "private": bool(message["flags"] & messages.EPHEMERAL),
        "loading": bool(message["flags"] & messages.LOADING),
        "can_delete": author["id"] == person_id or is_moderator,
        "reactions": [
            {"written": written, "emoji": emoji.parse(written), "count": len(ids), "mine": person_id in ids}
            for written, ids in reactions.givers(world, message).items()
        ],
        "command": {"user": name_here(used["user"]), "path": used["name"]} if used and "name" in used else None,
        "reply_to": target and {"author": name_here(target["author"]), "content": target["content"][:80]},
    }
