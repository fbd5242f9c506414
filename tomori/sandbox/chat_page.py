"""What the dashboard's chat page shows of a sandbox server, as one of its people sees it."""

import time

from tomori.sandbox import commands, messages, systems
from tomori.sandbox.world import ApiError, Json, World
from tomori.servers.permissions import HOLDS_MESSAGES, Permission

DM = "dm"
SHOWN_MESSAGES = 60


def person_in(world: World, guild_id: str, person_id: str | None) -> str:
    people = [user_id for user_id, member in world.guild(guild_id)["members"].items() if not member["user"].get("bot")]
    if person_id and person_id not in people:
        raise ApiError(404, 10007, "Unknown Member")
    return str(person_id or people[0])


def visible_channels(world: World, guild_id: str, person_id: str) -> list[Json]:
    channels = world.guild(guild_id)["channels"].values()
    return [
        each
        for each in channels
        if each["type"] in HOLDS_MESSAGES and world.may(person_id, each, Permission.VIEW_CHANNEL)
    ]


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
        channel_id = channels[0]["id"]
    channel = channel_in(world, guild_id, person_id, str(channel_id))
    shown = [message for message in messages.history(world, channel["id"]) if messages.is_shown_to(message, person_id)]
    system = systems.system_of(world, person_id)
    my_reposts = {row["id"] for row in world.state.get("proxied", []) if row["sender"] == person_id}
    return {
        "person": person_id,
        "channel": channel_id,
        "channels": [{"id": each["id"], "name": each["name"]} for each in channels],
        "dm_count": len(messages.history(world, world.dm_channel(person_id)["id"])),
        "roles": [{name: role[name] for name in ("id", "name", "color")} for role in guild["roles"].values()],
        "people": [_person(world, member) for member in guild["members"].values()],
        "system": system and _system(system),
        "messages": [
            _message(message) | {"is_my_repost": message["id"] in my_reposts} for message in shown[-SHOWN_MESSAGES:]
        ],
        "typing": world.typing_until.get(channel["id"], 0) > time.monotonic(),
        "commands": [
            {"path": path, "description": chain[-1]["description"], "options": chain[-1].get("options", [])}
            for path, (_, chain) in sorted(commands.usable(world, channel.get("guild_id")).items())
        ],
    }


def _system(system: Json) -> Json:
    members = [
        {"name": each["name"], "tag": each["proxy_tags"][0]["prefix"], "autoproxy": each["uuid"] == system["autoproxy"]}
        for each in system["members"]
    ]
    return {"name": system["name"], "members": members}


def _name(user: Json) -> str:
    return str(user.get("global_name") or user["username"])


def _person(world: World, member: Json) -> Json:
    user = member["user"]
    return {
        "id": user["id"],
        "name": member["nick"] or _name(user),
        "is_bot": user.get("bot", False),
        "roles": list(member["roles"]),
        "boosting": member["premium_since"] is not None,
        "uses_pluralkit": systems.system_of(world, user["id"]) is not None,
        "dms_closed": user["id"] in world.state["closed_dms"],
    }


def _message(message: Json) -> Json:
    used, target = message.get("interaction_metadata"), message.get("referenced_message")
    return {
        "id": message["id"],
        "author": {
            "id": message["author"]["id"],
            "name": _name(message["author"]),
            "is_bot": message["author"].get("bot", False),
        },
        "content": message["content"],
        "embeds": message["embeds"],
        "attachments": message["attachments"],
        "at": message["timestamp"],
        "private": bool(message["flags"] & messages.EPHEMERAL),
        "loading": bool(message["flags"] & messages.LOADING),
        "command": used and "name" in used and {"user": _name(used["user"]), "path": used["name"]},
        "reply_to": target and {"author": _name(target["author"]), "content": target["content"][:80]},
    }
