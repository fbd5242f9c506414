"""Who is known to be on cooldown. The database decides who earns; this only spares it those who cannot."""

from collections.abc import Mapping

from graphs.levels.balances import Balance
from graphs.levels.xp import settings_of
from tomori.servers.models import Server

FIRST_PRUNE_AT = 1000


class Cooldowns:
    """Kept with the server's configuration, so a change of the cooldown starts it afresh."""

    def __init__(self, server: Server) -> None:
        self.length_ms = settings_of(server).cooldown_seconds * 1000
        self.earned_ms: dict[int, int] = {}
        self.prune_at = FIRST_PRUNE_AT

    def covers(self, account_id: int, at_ms: int) -> bool:
        return account_id in self.earned_ms and at_ms - self.earned_ms[account_id] < self.length_ms

    def note(self, balances: Mapping[int, Balance]) -> None:
        """By account, as committed."""
        self.earned_ms.update((account_id, balance.earned_ms) for account_id, balance in balances.items())
        if len(self.earned_ms) > self.prune_at:
            newest = max(self.earned_ms.values())
            self.earned_ms = {each: at_ms for each, at_ms in self.earned_ms.items() if self.covers(each, newest)}
            self.prune_at = max(2 * len(self.earned_ms), FIRST_PRUNE_AT)
