"""XP for whole minutes in voice. What is less than a minute is counted in memory, and is lost in a restart."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from django.db import transaction

from graphs.levels.payouts import Payout, pays_xp
from graphs.levels.rules import Rules, multiplied, rules_in
from tomori.discord.events import InVoice, Member, TimeInVoice
from tomori.servers.configuration import configurations_of
from tomori.servers.models import ServerMember

MINUTE_MS = 60_000
MAX_REMEMBERED = 200_000

# A server's id and an account's.
Key = tuple[int, int]
_unpaid_ms: dict[Key, int] = {}


@dataclass(frozen=True)
class Minutes:
    count: int
    channel_id: int
    until_ms: int


def earning_in(rules: Rules, time: TimeInVoice) -> list[InVoice]:
    """Bots are no company. Deafening also mutes, so someone who is deafened goes by that rule alone."""
    settings, people = rules.settings, [each for each in time.present if not each.is_bot]
    if not settings.voice_enabled or rules.channels.get(rules.deciding_channel(time.channel_id) or 0) == 0:
        return []
    if time.is_afk_channel and not settings.voice_in_afk_channel:
        return []
    if len(people) < 2 and not settings.voice_when_alone:
        return []
    when_deafened, when_muted = settings.voice_when_deafened, settings.voice_when_muted
    return [each for each in people if (when_deafened if each.is_deafened else when_muted or not each.is_muted)]


def count_time_in_voice(times: list[TimeInVoice]) -> None:
    configurations = configurations_of({time.server_id for time in times})
    counted: dict[Key, int] = {}
    due: dict[Key, Minutes] = {}
    for time in times:
        configuration = configurations.get(time.server_id)
        if not configuration or not pays_xp(configuration):
            continue
        for person in earning_in(rules_in(configuration), time):
            key = time.server_id, person.account_id
            unpaid = counted[key] = counted.get(key, _unpaid_ms.get(key, 0)) + time.end_ms - time.start_ms
            if unpaid >= MINUTE_MS:
                due[key] = Minutes(unpaid // MINUTE_MS, time.channel_id, time.end_ms - unpaid % MINUTE_MS)
    if due:
        _pay(due)
    # Only now, since a listener that fails gets the same events again.
    if len(_unpaid_ms) > MAX_REMEMBERED:
        _unpaid_ms.clear()
    _unpaid_ms.update((key, unpaid % MINUTE_MS) for key, unpaid in counted.items())


@transaction.atomic
def _pay(due: Mapping[Key, Minutes]) -> None:
    accounts = defaultdict(list)
    for server_id, account_id in due:
        accounts[server_id].append(account_id)
    payout = Payout(accounts)
    for server_id, configuration in payout.configurations.items():
        rules = rules_in(configuration)
        for row in ServerMember.objects.filter(server=server_id, account_id__in=accounts[server_id], is_bot=False):
            minutes, balance = due[server_id, row.account_id], payout.balances[server_id][row.account_id]
            # While a shard changes hands, two bots can count the same time.
            count = min(minutes.count, (minutes.until_ms - balance.voice_ms) // MINUTE_MS)
            at = datetime.fromtimestamp(minutes.until_ms / 1000, UTC)
            if count > 0 and (multiplier := rules.multiplier(row.role_ids, minutes.channel_id, at)):
                balance.voice_ms = minutes.until_ms
                xp = count * multiplied(rules.settings.voice_xp, multiplier)
                cause = f"voice-{server_id}-{row.account_id}-{minutes.until_ms}"
                payout.award(configuration, balance, Member.from_row(row), xp, cause, minutes.channel_id)
    payout.finish()
