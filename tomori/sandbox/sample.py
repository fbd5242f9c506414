"""The sample server. Each has members of its own, so that no team sees another's DMs."""

from tomori.sandbox.systems import add_sample_system
from tomori.sandbox.world import BOT_ID, Json, World, member, now, user
from tomori.servers.permissions import BOT_PERMISSIONS, ChannelType, Permission

FIRST_ID = 10_000_000_000_001_000
IDS_PER_SERVER = 1000
# Apart from the other ids, which stored servers already use.
VOICE_CHANNEL_OFFSET = 400
# On a guild whose admin has deleted or replaced some of the sample, which must not come back.
IS_REBUILT = "is_rebuilt"

EVERYONE = (
    Permission.VIEW_CHANNEL
    | Permission.SEND_MESSAGES
    | Permission.SEND_MESSAGES_IN_THREADS
    | Permission.READ_MESSAGE_HISTORY
    | Permission.EMBED_LINKS
    | Permission.CONNECT
    | Permission.ADD_REACTIONS
    | Permission.ATTACH_FILES
    | Permission.CREATE_PUBLIC_THREADS
)

# Lowest first: name, colour, permissions, whether an integration manages it.
ROLES = [
    ("Newcomer", 0x95A5A6, 0, False),
    ("Regular", 0x2ECC71, 0, False),
    ("Veteran", 0xE67E22, 0, False),
    ("Wordle Wizard", 0x3498DB, 0, False),
    ("Server Booster", 0xF47FFF, 0, True),
    ("Moderator", 0x1ABC9C, Permission.MANAGE_MESSAGES | Permission.KICK_MEMBERS | Permission.MANAGE_ROLES, False),
    ("Tomori", 0, BOT_PERMISSIONS, True),
    ("Admin", 0xE74C3C, Permission.ADMINISTRATOR, False),
]

# Name, and what @everyone is denied there.
CHANNELS = [
    ("general", 0),
    ("levels", 0),
    ("wordle", 0),
    ("rules", Permission.SEND_MESSAGES),
    ("staff", Permission.VIEW_CHANNEL),
]

PEOPLE = [
    ("Fox", ["Server Booster"]),
    ("Wren", []),
    ("Moth", ["Regular"]),
    ("Heron", ["Moderator"]),
    ("Otter", ["Admin"]),
]


def add_sample_server(world: World, name: str = "Sandbox", *, server_id: int = 0) -> Json:
    first = server_id or FIRST_ID + len(world.guilds) * IDS_PER_SERVER
    guild_id, ids = str(first), map(str, range(first + 1, first + IDS_PER_SERVER))
    roles = [role(guild_id, "@everyone", 0, permissions=EVERYONE)] + [
        role(next(ids), name, position, color=color, permissions=permissions, managed=managed)
        for position, (name, color, permissions, managed) in enumerate(ROLES, 1)
    ]
    role_ids = {each["name"]: each["id"] for each in roles}
    next(each for each in roles if each["name"] == "Tomori")["tags"] = {"bot_id": BOT_ID}
    channels = [
        channel(guild_id, next(ids), name, position=position, denied=denied)
        for position, (name, denied) in enumerate(CHANNELS)
    ]
    people = {name: member(user(next(ids), name), [role_ids[each] for each in held]) for name, held in PEOPLE}
    people["Fox"]["premium_since"] = now()
    people["Fox"]["user"]["avatar"] = "f0" * 16
    world.state["closed_dms"].append(people["Moth"]["user"]["id"])
    add_sample_system(world, people["Wren"]["user"]["id"])
    guild = {
        "id": guild_id,
        "name": name,
        "icon": None,
        "owner_id": people["Otter"]["user"]["id"],
        "preferred_locale": "en-US",
        "roles": {each["id"]: each for each in roles},
        "channels": {each["id"]: each for each in channels},
        "members": {each["user"]["id"]: each for each in people.values()}
        | {BOT_ID: member(world.bot, [role_ids["Tomori"]])},
    }
    bring_up_to_date(guild)
    world.add_guild(guild)
    return guild


def bring_up_to_date(guild: Json) -> None:
    """Add what a sample server that an earlier release stored does not have."""
    if guild.get(IS_REBUILT):
        return
    for each in guild["roles"].values():
        is_bots = each["name"] == "Tomori" and each["managed"]
        needed = EVERYONE if each["id"] == guild["id"] else BOT_PERMISSIONS if is_bots else 0
        each["permissions"] = str(int(each["permissions"]) | int(needed))
    voice = channel(guild["id"], str(int(guild["id"]) + VOICE_CHANNEL_OFFSET), "lounge", position=len(CHANNELS))
    guild["channels"].setdefault(voice["id"], voice | {"type": int(ChannelType.VOICE)})


def role(
    role_id: str, name: str, position: int, *, color: int = 0, permissions: int = 0, managed: bool = False
) -> Json:
    return {
        "id": role_id,
        "name": name,
        "position": position,
        "color": color,
        "permissions": str(int(permissions)),
        "managed": managed,
        "mentionable": False,
    }


def channel(guild_id: str, channel_id: str, name: str, *, position: int = 0, denied: int = 0) -> Json:
    overwrites = [{"id": guild_id, "type": 0, "allow": "0", "deny": str(int(denied))}] if denied else []
    return {
        "id": channel_id,
        "guild_id": guild_id,
        "type": int(ChannelType.TEXT),
        "name": name,
        "position": position,
        "parent_id": None,
        "permission_overwrites": overwrites,
    }
