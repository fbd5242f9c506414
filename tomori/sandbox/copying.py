"""Gives a sandbox server the roles and channels of a real one, from the mirror. No member or message is copied.

Every id is the sandbox's own. A role or channel of the same name keeps its id, so the cards that use it still work.
"""

from tomori.sandbox import building, sample
from tomori.sandbox.world import BOT_ID, Json, World
from tomori.servers.models import Channel, Role
from tomori.servers.permissions import THREADS
from tomori.servers.snapshot import Snapshot

# From a real id to the sandbox's.
Ids = dict[int, str]


def copy_server(world: World, guild: Json, real: Snapshot) -> None:
    guild[sample.IS_REBUILT] = True
    role_ids = _copy_roles(world, guild, real)
    world.emit_guild_update(guild)
    bot_roles = real.bot.role_ids if real.bot else []
    world.change_member(guild["id"], BOT_ID, roles=[role_ids[each] for each in bot_roles if each in role_ids])
    _copy_channels(world, guild, real, role_ids)


def _copy_roles(world: World, guild: Json, real: Snapshot) -> Ids:
    unmatched = {key: each for key, each in guild["roles"].items() if key != guild["id"]}

    def id_for(role: Role) -> str:
        if role.pk == real.server.pk:
            return str(guild["id"])
        alike = (key for key, each in unmatched.items() if (each["name"], each["managed"]) == (role.name, role.managed))
        return str(unmatched.pop(found)["id"]) if (found := next(alike, None)) else world.new_id()

    ids = {}
    for position, role in enumerate([*real.roles_of([]), *reversed(real.live_roles())]):
        key = ids[role.pk] = id_for(role)
        copy = sample.role(
            key, role.name, position, color=role.color, permissions=role.permissions, managed=role.managed
        )
        is_bots = role.bot_id is not None and role.bot_id == real.server.bot_id
        guild["roles"][key] = (
            copy | {"mentionable": role.mentionable} | ({"tags": {"bot_id": BOT_ID}} if is_bots else {})
        )
    for key in unmatched:
        building.forget_role(guild, key)
    return ids


def _copy_channels(world: World, guild: Json, real: Snapshot, role_ids: Ids) -> None:
    originals = [each for each in real.live_channels() if each.type not in THREADS]
    unmatched = {each["id"]: each for each in building.channels_of(guild)}

    def id_for(channel: Channel) -> str:
        alike = (key for key, each in unmatched.items() if (each["name"], each["type"]) == (channel.name, channel.type))
        return str(unmatched.pop(found)["id"]) if (found := next(alike, None)) else world.new_id()

    ids = {each.pk: id_for(each) for each in originals}
    for key in unmatched:
        building.delete_channel(world, guild, key)
    holders = {str(real_id): (key, building.FOR_ROLE) for real_id, key in role_ids.items()}
    holders[str(real.server.bot_id)] = BOT_ID, building.FOR_MEMBER
    for original in originals:
        key = ids[original.pk]
        event = "CHANNEL_UPDATE" if key in guild["channels"] else "CHANNEL_CREATE"
        channel = guild["channels"].setdefault(key, sample.channel(guild["id"], key, original.name))
        channel.update(
            type=original.type,
            position=original.position,
            parent_id=ids.get(original.parent_id or 0),
            permission_overwrites=[
                building.overwrite(*holders[holder], **bits)
                for holder, bits in original.overwrites.items()
                if holder in holders
            ],
        )
        world.emit(event, world.channel_payload(channel))
