"""What the bot's chat is told about the speaker's level. Anyone can see the same with /rank and /rewards."""

from graphs.document.graph import Json
from graphs.levels.rewards import reward_roles_of
from graphs.levels.standings import standing_of
from graphs.levels.xp import settings_of
from tomori.discord.events import Member
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of


def level_facts(server: Server, account_id: int) -> Json:
    if not (settings := configuration_of(server.pk).get(settings_of)).enabled:
        return {}
    standing = standing_of(server, account_id)
    facts = {
        "level": standing.level,
        "xp": standing.xp,
        "rank": standing.rank,
        "xp_until_next_level": standing.xp_of_level - standing.xp_into_level if standing.xp_of_level else None,
        "next_reward": _next_reward(server, account_id, standing.level, set(map(int, settings.secret_roles))),
        "commands": "/rank, /rewards and /leaderboard",
    }
    return {"level_of_the_speakers_account": {name: fact for name, fact in facts.items() if fact is not None}}


def _next_reward(server: Server, account_id: int, level: int, secret_roles: set[int]) -> Json | None:
    """The next roles that levelling up would give this member, with their present roles and boost."""
    if (row := server.members.filter(account_id=account_id).first()) is None:
        return None
    rewards, member = reward_roles_of(server), Member.from_row(row)
    due_now = rewards.changes_for(member, level)
    for later in (each for each in rewards.levels if each > level):
        if gains := [each.role_id for each in rewards.changes_for(member, later) if each.give and each not in due_now]:
            snapshot = snapshot_of(server)
            if roles := [
                snapshot.roles[each].name
                for each in gains
                if each not in secret_roles and snapshot.bot_can_change(each) and each in snapshot.roles
            ]:
                return {"roles": roles, "at_level": later}
    return None


finders = [level_facts]
