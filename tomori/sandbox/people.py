"""What a server's people do, apart from talking."""

from tomori.sandbox.world import Json, World, member, now


def set_boosting(world: World, guild_id: str, user_id: str, *, boosting: bool) -> None:
    booster_roles = [role["id"] for role in world.guild(guild_id)["roles"].values() if role["name"] == "Server Booster"]
    others = [role_id for role_id in world.member(guild_id, user_id)["roles"] if role_id not in booster_roles]
    world.change_member(
        guild_id, user_id, premium_since=now() if boosting else None, roles=others + booster_roles * boosting
    )


def join(world: World, guild_id: str, person: Json, *, pending: bool = False) -> None:
    joined = world.guild(guild_id)["members"][person["id"]] = member(person, [], pending=pending)
    world.emit("GUILD_MEMBER_ADD", {**joined, "guild_id": guild_id})


def leave(world: World, guild_id: str, user_id: str) -> Json:
    person: Json = world.member(guild_id, user_id)["user"]
    del world.guild(guild_id)["members"][user_id]
    world.emit("GUILD_MEMBER_REMOVE", {"guild_id": guild_id, "user": person})
    return person
