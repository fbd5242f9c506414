"""The bot times a member out, or changes their nickname."""

from datetime import UTC, datetime, timedelta

from tomori.sandbox.world import BOT_ID, TIMEOUT, Json, World, invalid, missing_permissions
from tomori.servers.permissions import Permission

LONGEST_TIMEOUT = timedelta(days=28)
MAX_NICKNAME = 32
NEEDED = {"nick": Permission.MANAGE_NICKNAMES, TIMEOUT: Permission.MODERATE_MEMBERS}


def change_member(world: World, guild_id: str, user_id: str, body: Json) -> Json:
    target = world.member(guild_id, user_id)
    changes: Json = {name: body[name] or None for name in NEEDED if name in body}
    if len(changes.get("nick") or "") > MAX_NICKNAME:
        raise invalid(f"nick: Must be {MAX_NICKNAME} or fewer in length.")
    if changes.get(TIMEOUT):
        changes[TIMEOUT] = _end_of_timeout(changes[TIMEOUT])
    held = world.permissions(guild_id, BOT_ID)
    if (
        not all(held & NEEDED[name] for name in changes)
        or user_id == world.guild(guild_id)["owner_id"]
        or world.rank(guild_id, user_id) >= world.rank(guild_id, BOT_ID)
        or (TIMEOUT in changes and world.permissions(guild_id, user_id) & Permission.ADMINISTRATOR)
    ):
        raise missing_permissions()
    if any(target.get(name) != value for name, value in changes.items()):
        world.change_member(guild_id, user_id, **changes)
    return target


def _end_of_timeout(text: str) -> str:
    try:
        end = datetime.fromisoformat(text)
    except (TypeError, ValueError):
        raise invalid(f"{TIMEOUT}: Could not parse {text}. Should be ISO8601.") from None
    end = end if end.tzinfo else end.replace(tzinfo=UTC)
    if end > datetime.now(UTC) + LONGEST_TIMEOUT:
        raise invalid(f"{TIMEOUT}: Invalid communication disabled timestamp")
    return end.isoformat()
