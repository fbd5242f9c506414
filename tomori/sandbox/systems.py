"""The plural systems that the sandbox's PluralKit knows, as an outsider sees them: a private field is `None`."""

import re
import uuid
from typing import Any

from tomori.sandbox.world import Json, World

_LEADING_MENTION = re.compile(r"(<@!?\d+>\s*)?(.*)", re.DOTALL)


def add_system(world: World, account_id: str, name: str | None, **details: Any) -> Json:
    system = {**_ids(), "name": name, "tag": None, "description": None, **details}
    system |= {"accounts": [account_id], "members": [], "autoproxy": None}
    world.state.setdefault("systems", []).append(system)
    return system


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
