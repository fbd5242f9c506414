"""What a server's people do, apart from talking."""

from tomori.sandbox.world import TIMEOUT, ApiError, Json, World, invalid, is_timed_out, member, now
from tomori.servers.permissions import VOICE_CHANNELS, ChannelType, Permission


def set_boosting(world: World, guild_id: str, user_id: str, *, boosting: bool) -> None:
    roles = world.guild(guild_id)["roles"].values()
    booster_roles = [role["id"] for role in roles if role["name"] == "Server Booster" and role["managed"]]
    others = [role_id for role_id in world.member(guild_id, user_id)["roles"] if role_id not in booster_roles]
    world.change_member(
        guild_id, user_id, premium_since=now() if boosting else None, roles=others + booster_roles * boosting
    )


def join(world: World, guild_id: str, person: Json, *, pending: bool = False) -> None:
    joined = world.guild(guild_id)["members"][person["id"]] = member(person, [], pending=pending)
    # Leaving does not end a timeout.
    joined[TIMEOUT] = world.state["timeouts_of_leavers"].pop(f"{guild_id} {person['id']}", None)
    world.emit("GUILD_MEMBER_ADD", {**joined, "guild_id": guild_id})


def leave(world: World, guild_id: str, user_id: str) -> Json:
    guild, leaver = world.guild(guild_id), world.member(guild_id, user_id)
    move_in_voice(world, guild_id, user_id, None)
    for channel in guild["channels"].values():
        if user_id in (members := world.thread_members(channel)):
            members.remove(user_id)
    if is_timed_out(leaver):
        world.state["timeouts_of_leavers"][f"{guild_id} {user_id}"] = leaver[TIMEOUT]
    del guild["members"][user_id]
    person: Json = leaver["user"]
    world.emit("GUILD_MEMBER_REMOVE", {"guild_id": guild_id, "user": person})
    return person


def voice_channel_of(world: World, guild_id: str, user_id: str) -> str | None:
    channel_id: str | None = world.state["voice_states"].get(guild_id, {}).get(user_id, {}).get("channel_id")
    return channel_id


def move_in_voice(world: World, guild_id: str, user_id: str, channel_id: str | None) -> None:
    """To no channel is to leave voice."""
    if channel_id == voice_channel_of(world, guild_id, user_id):
        return
    states = world.state["voice_states"].setdefault(guild_id, {})
    switches = dict.fromkeys(("deaf", "mute", "self_deaf", "self_mute", "self_video", "suppress"), False)
    state = {"user_id": user_id, "channel_id": channel_id, "session_id": world.new_id(), **switches}
    # Someone who moves to another channel stays muted or deafened.
    state |= {name: value for name, value in states.get(user_id, {}).items() if name in switches}
    if channel_id is None:
        del states[user_id]
    else:
        channel = world.channel(channel_id)
        if channel["type"] not in VOICE_CHANNELS:
            raise ApiError(400, 50024, "Cannot execute action on this channel type")
        world.require(user_id, channel, Permission.CONNECT)
        states[user_id] = state
    world.emit("VOICE_STATE_UPDATE", {**state, "guild_id": guild_id, "member": world.member(guild_id, user_id)})


def set_voice_switches(world: World, guild_id: str, user_id: str, **switches: bool) -> None:
    """Such as `self_mute`. As in Discord's app, deafening oneself also mutes."""
    if not voice_channel_of(world, guild_id, user_id):
        raise ApiError(400, 40032, "Target user is not connected to voice")
    state = world.state["voice_states"][guild_id][user_id]
    state.update(switches)
    state["self_mute"] = state["self_mute"] or state["self_deaf"]
    world.emit("VOICE_STATE_UPDATE", {**state, "guild_id": guild_id, "member": world.member(guild_id, user_id)})


def set_afk_channel(world: World, guild_id: str, channel_id: str | None) -> None:
    guild = world.guild(guild_id)
    if channel_id and guild["channels"].get(channel_id, {}).get("type") != ChannelType.VOICE:
        raise invalid("afk_channel_id must be a voice channel")
    guild["afk_channel_id"] = channel_id
    world.emit_guild_update(guild)
