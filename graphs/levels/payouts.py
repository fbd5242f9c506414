"""One transaction's XP for chatting or for time in voice, with the level-ups that it causes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping

from graphs.levels.balances import Balance, read_balances, write_balances
from graphs.levels.rules import rules_in
from graphs.levels.xp import reach_levels, settings_of
from graphs.runtime.live import fire
from graphs.runtime.runs import Keyed
from tomori.discord.events import Member
from tomori.servers.configuration import Configuration, lock_servers


def pays_xp(configuration: Configuration) -> bool:
    return configuration.get(settings_of).enabled and configuration.server.team_id is not None


class Payout:
    """Takes the servers' locks. `configurations` leaves out a server whose levels have been turned off."""

    def __init__(self, accounts: Mapping[int, Collection[int]]) -> None:
        self.configurations = {pk: each for pk, each in lock_servers(accounts).items() if pays_xp(each)}
        self.balances = read_balances({pk: accounts[pk] for pk in self.configurations})
        self.level_ups: dict[int, list[Keyed]] = defaultdict(list)

    def award(
        self, configuration: Configuration, balance: Balance, member: Member, xp: int, cause: object, channel_id: int
    ) -> None:
        """`cause` is unique to this award, such as its message's id."""
        old, totals = balance.xp, rules_in(configuration).totals
        balance.add(xp)
        balance.was_active = True
        if bisect_right(totals, old) != bisect_right(totals, balance.xp):
            key = f"level:{cause}"
            events = reach_levels(configuration.get(settings_of), key, member, old, balance.xp, channel_id)
            self.level_ups[configuration.server.pk] += [(f"{key}:{each.values['level']}", each) for each in events]
            balance.level_ups += len(events)

    def finish(self) -> None:
        write_balances(self.configurations, self.balances)
        for server_id, events in self.level_ups.items():
            fire(self.configurations[server_id].server, events)
