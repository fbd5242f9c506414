"""Shares the shards among the bots that are running. Each shard has one owner, who alone delivers for its servers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tomori.core import leases
from tomori.discord.events import shard_of
from tomori.discord.models import BotProcess, Shard

LEASE = timedelta(seconds=10)
RENEW_SECONDS = 2
# Only its own process can reach a sandbox, so no other bot waits to take over.
SANDBOX_LEASE_FACTOR = 5


@dataclass(frozen=True)
class Share:
    # Of the whole bot.
    count: int
    shards: frozenset[int] = frozenset()
    heard_at: Mapping[int, datetime | None] = field(default_factory=dict, compare=False)

    def has_server(self, server_id: int | None) -> bool:
        """Discord sends DMs to shard 0."""
        return shard_of(server_id or 0, self.count) in self.shards


class ShardLease:
    """A process that starts again under the same `name` gets its shards back at once."""

    def __init__(self, name: str, *, sandbox: bool) -> None:
        self.name, self.sandbox = name, sandbox
        self.length = LEASE * SANDBOX_LEASE_FACTOR if sandbox else LEASE
        self.trusts_others_until = timezone.now()

    @transaction.atomic
    def renew(self, advised_count: int, connected: Collection[int], queue_seconds: float) -> Share:
        """Renews the lease.

        The caller must disconnect any shard that is left out of the result, which is handed over once it is no longer
        in `connected`.
        """
        bots = BotProcess.objects.filter(is_sandbox=self.sandbox)
        me = self._renew_own(bots, queue_seconds)
        if timezone.now() >= self.trusts_others_until:
            bots.filter(leases.expired()).delete()
        order = list(bots.order_by("pk").values_list("pk", flat=True))
        shards = self._shards(advised_count, me)
        mine = set()
        for shard in shards:
            # The oldest bots first, each with a range. Bots beyond the number of shards wait as standbys.
            is_due = order[shard.number * min(len(order), len(shards)) // len(shards)] == me.pk
            if is_due and shard.owner_id in (None, me.pk):
                mine.add(shard.number)
                self._hand(shard, me.pk)
            elif shard.owner_id == me.pk and shard.number not in connected:
                self._hand(shard, None)
        return Share(len(shards), frozenset(mine), {shard.number: shard.heard_at for shard in shards})

    def record_heard(self, heard_at: Mapping[int, datetime]) -> None:
        """For whoever connects these shards next."""
        for number, at in heard_at.items():
            Shard.objects.filter(is_sandbox=self.sandbox, number=number, owner__name=self.name).update(heard_at=at)

    def leave(self) -> None:
        BotProcess.objects.filter(name=self.name).delete()

    def speaks_for_the_bot(self) -> bool:
        """The dashboard shows one status: that of shard 0's owner, while there is one."""
        owners = BotProcess.objects.filter(leases.unexpired(), is_sandbox=self.sandbox, shards__number=0)
        return not owners.exclude(name=self.name).exists()

    def _renew_own(self, bots: QuerySet[BotProcess], queue_seconds: float) -> BotProcess:
        # From here on, only one bot at a time runs this code.
        rows = {each.name: each for each in bots.select_for_update().order_by("pk")}
        new = {"is_sandbox": self.sandbox, "lease_until": timezone.now() + self.length}
        me = rows.get(self.name) or BotProcess.objects.update_or_create(name=self.name, defaults=new)[0]
        if me.lease_until and me.lease_until <= timezone.now():
            # After a database outage the other bots' leases have run out too, although those bots are still connected.
            self.trusts_others_until = timezone.now() + LEASE
        me.renew(self.length, queue_seconds=queue_seconds)
        return me

    def _shards(self, advised_count: int, me: BotProcess) -> list[Shard]:
        """The number of shards follows Discord's advice only when no other bot is connected with the old number."""
        rows = Shard.objects.filter(is_sandbox=self.sandbox).select_for_update().order_by("number")
        shards = list(rows)
        if len(shards) == advised_count or any(shard.owner_id not in (None, me.pk) for shard in shards):
            return shards
        rows.filter(number__gte=advised_count).delete()
        heard_at = min((shard.heard_at for shard in shards if shard.heard_at), default=None)
        wanted = (Shard(is_sandbox=self.sandbox, number=number, heard_at=heard_at) for number in range(advised_count))
        Shard.objects.bulk_create(wanted, ignore_conflicts=True)
        return list(rows.all())

    @staticmethod
    def _hand(shard: Shard, owner_id: int | None) -> None:
        if shard.owner_id != owner_id:
            Shard.objects.filter(pk=shard.pk).update(owner=owner_id)
