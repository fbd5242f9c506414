"""The plural systems that the sandbox's PluralKit knows, as an outsider sees them: a private field is `None`."""

import re
import uuid
from typing import Any

from tomori.sandbox import people
from tomori.sandbox.world import Json, World, user

# Its bot's id too.
APPLICATION_ID = "466378653216014359"
_LEADING_MENTION = re.compile(r"(<@!?\d+>\s*)?(.*)", re.DOTALL)


def add_system(world: World, account_id: str, name: str | None, **details: Any) -> Json:
    system = {**_ids(), "name": name, "tag": None, "description": None, **details}
    system |= {"accounts": [account_id], "members": [], "autoproxy": None}
    world.state.setdefault("systems", []).append(system)
    for guild in world.guilds.values():
        if account_id in guild["members"]:
            invite_pluralkit(world, guild)
    return system


def invite_pluralkit(world: World, guild: Json) -> None:
    """Its bot joins a server where someone has a system. Graphs wait for a repost only where it is a member."""
    if APPLICATION_ID not in guild["members"] and any(system_of(world, each) for each in guild["members"]):
        people.join(world, guild["id"], user(APPLICATION_ID, "PluralKit", bot=True))


def add_member(system: Json, name: str, prefix: str, **details: Any) -> Json:
    member = {**_ids(), "name": name, "display_name": None, "pronouns": None, "description": None, **details}
    member["proxy_tags"] = [{"prefix": prefix, "suffix": None}]
    system["members"].append(member)
    return member


def add_sample_system(world: World, account_id: str) -> None:
    system = add_system(world, account_id, "Tidepool", tag="| TP", description="Please ask before using nicknames.")
    add_member(system, "Mirri", "m:", pronouns="she/her", description="Likes green tea. No spider talk, please.")
    add_member(system, "Rowan", "r:", pronouns="they/them", description="Keeps bees, and is learning the cello.")
    add_member(system, "Kestrel", "k:")


def _ids() -> Json:
    made = uuid.uuid4()
    return {"uuid": str(made), "id": made.hex[:6]}


def system_of(world: World, account_id: str) -> Json | None:
    return next((system for system in world.state.get("systems", []) if account_id in system["accounts"]), None)


def public_part(system: Json) -> Json:
    return {name: system[name] for name in ("id", "uuid", "name", "tag", "description")} | {"privacy": None}


def member_named(system: Json, name: str) -> Json | None:
    return next((each for each in system["members"] if each["name"].casefold() == name.strip().casefold()), None)


def match(system: Json, content: str, *, autoproxy: bool) -> tuple[Json, str] | None:
    """Who a message is from, and its text without the tag. A mention may stand before the tag."""
    parts = _LEADING_MENTION.fullmatch(content)
    assert parts
    for member in system["members"]:
        if parts[2].startswith(prefix := member["proxy_tags"][0]["prefix"]):
            return member, (parts[1] or "") + parts[2].removeprefix(prefix).strip()
    fronting = next((each for each in system["members"] if each["uuid"] == system["autoproxy"]), None)
    return (fronting, content) if fronting and autoproxy and not content.startswith("\\") else None
