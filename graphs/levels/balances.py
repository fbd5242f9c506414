"""Members' XP while it is being earned: read in one statement and written in two, however many servers earn at once.

The caller holds each server's lock from the read to the write, so writing totals overwrites nobody.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.utils import timezone

from graphs.document.curves import MAX_XP
from graphs.levels.periods import month_of, today_in, week_of
from graphs.levels.ranks import updating_bands
from tomori.core import bulk
from tomori.servers.configuration import Configuration


@dataclass(slots=True)
class Balance:
    """The first four fields are those of `MemberXp`. The others count what has happened since it was read."""

    xp: int = 0
    earned_ms: int = 0
    voice_ms: int = 0
    hidden: int = False
    gained: int = 0
    level_ups: int = 0
    # Whether they chatted or were in voice, which a reward's XP does not tell.
    was_active: bool = False

    def add(self, amount: int) -> None:
        amount = min(amount, MAX_XP - self.xp)
        self.xp += amount
        self.gained += amount

    @property
    def stays_hidden(self) -> bool:
        return bool(self.hidden) and not self.was_active


# By server id, and then by account id.
Balances = Mapping[int, Mapping[int, Balance]]


def read_balances(accounts: Mapping[int, Collection[int]]) -> Balances:
    """`accounts` are by server id."""
    rows = bulk.select(
        "server_id, account_id, xp, earned_ms, voice_ms, hidden",
        f"""{bulk.given("in_server", "wanted")} CROSS JOIN levels_memberxp
        WHERE server_id = in_server AND account_id = wanted""",
        bulk.packed((server_id, account_id) for server_id, ids in accounts.items() for account_id in ids),
    )
    balances: dict[int, dict[int, Balance]] = {server_id: {} for server_id in accounts}
    for server_id, account_id, xp, earned_ms, voice_ms, hidden in rows:
        balances[server_id][account_id] = Balance(xp, earned_ms, voice_ms, hidden)
    for server_id, ids in accounts.items():
        balances[server_id].update({each: Balance() for each in ids if each not in balances[server_id]})
    return balances


def write_balances(configurations: Mapping[int, Configuration], balances: Balances) -> None:
    rows, gains, accounts = [], [], []
    for server_id, by_account in balances.items():
        configuration = configurations[server_id]
        today = today_in(configuration.server)
        week, month = week_of(today), month_of(today)
        changed = {account_id: each for account_id, each in by_account.items() if each.gained or each.was_active}
        for account_id, each in changed.items():
            times = each.earned_ms, each.voice_ms
            rows.append((server_id, account_id, each.xp, each.gained, *times, week, month, +each.stays_hidden))
            gains.append((server_id, account_id, each.gained, each.level_ups))
        accounts.append((configuration, changed.keys()))
    if rows:
        with updating_bands(*accounts):
            _write_totals(rows)
        _write_activity(gains)


def _write_totals(rows: Collection[tuple[int, ...]]) -> None:
    given = bulk.given("server_id", "account_id", "xp", "gained", "earned_ms", "voice_ms", "week", "month", "hidden")
    bulk.execute(
        f"""INSERT INTO levels_memberxp AS stored
        (server_id, account_id, xp, earned_ms, voice_ms, week, week_xp, month, month_xp, hidden)
        SELECT server_id, account_id, xp, earned_ms, voice_ms, week, gained, month, gained, hidden = 1
        FROM {given} WHERE true
        ON CONFLICT (account_id, server_id) DO UPDATE SET
        xp = excluded.xp, earned_ms = excluded.earned_ms, voice_ms = excluded.voice_ms, hidden = excluded.hidden,
        week_xp = excluded.week_xp + CASE WHEN stored.week = excluded.week THEN stored.week_xp ELSE 0 END,
        month_xp = excluded.month_xp + CASE WHEN stored.month = excluded.month THEN stored.month_xp ELSE 0 END,
        week = excluded.week, month = excluded.month""",
        bulk.packed(rows),
    )


def _write_activity(gains: Collection[tuple[int, int, int, int]]) -> None:
    bulk.execute(
        f"""INSERT INTO levels_dailyxp (server_id, day, account_id, xp, level_ups)
        SELECT server_id, %s, account_id, xp, level_ups
        FROM {bulk.given("server_id", "account_id", "xp", "level_ups")} WHERE true
        ON CONFLICT (server_id, day, account_id) DO UPDATE
        SET xp = levels_dailyxp.xp + excluded.xp, level_ups = levels_dailyxp.level_ups + excluded.level_ups""",
        timezone.now().date(),
        bulk.packed(gains),
    )
