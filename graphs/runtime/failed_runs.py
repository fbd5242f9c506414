"""What counts as a failure, and which failures someone has yet to see."""

from collections import Counter
from collections.abc import Collection
from datetime import UTC, date, datetime

from django.db import transaction
from django.db.models import QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from graphs.engine.obstacles import obstacle_to
from graphs.engine.planning import Plan
from graphs.language.effects import Effect
from graphs.language.facts import SNAPSHOT
from graphs.language.skipping import COMMAND_REFUSED
from graphs.language.value_effects import Failure
from graphs.models import FailuresSeen, GraphRun, RunEffect
from graphs.runtime import card_counts
from tomori.core.database import chunks
from tomori.discord.models import OutboxItem
from tomori.servers.configuration import lock_server
from tomori.teams.models import User

NOT_DELIVERED = (OutboxItem.State.FAILED, OutboxItem.State.UNKNOWN)
# The badge shows "99+" from here on, so counting stops.
MAX_UNSEEN = 100
COUNTED_AT_ONCE = 500
NEVER = datetime.fromtimestamp(0, UTC)


def is_failure(effect: Effect, skipped: str, plan: Plan) -> bool:
    """Of a command that was refused, only the cards that stood in its way failed."""
    if skipped == COMMAND_REFUSED:
        return bool(obstacle_to(effect, plan.trace.facts[SNAPSHOT]))
    return isinstance(effect, Failure)


def has_failed(plan: Plan) -> bool:
    return (plan.is_refused and not plan.is_withheld) or plan.trace.is_cut_off


def count_refused_deliveries(since: datetime) -> None:
    """Discord answers after the run has ended, so its refusals are found by a job."""
    refused = OutboxItem.objects.filter(settled_at__gte=since, state__in=NOT_DELIVERED)
    by_server: dict[int, list[int]] = {}
    for server_id, pk in RunEffect.objects.filter(delivery__in=refused, failed=False).values_list("run__server", "pk"):
        by_server.setdefault(server_id, []).append(pk)
    for server_id, record_ids in by_server.items():
        for some in chunks(record_ids, COUNTED_AT_ONCE):
            _count_as_failed(server_id, RunEffect.objects.filter(pk__in=some, failed=False))


@transaction.atomic
def _count_as_failed(server_id: int, records: QuerySet[RunEffect]) -> None:
    """A card fails once in a run, however many of its deliveries do. The lock keeps a second job from counting too."""
    lock_server(server_id)
    found = list(records.values_list("run", "card", "run__version__graph", "delivery__settled_at"))
    run_ids = {run_id for run_id, *_rest in found}
    counted = set(RunEffect.objects.filter(run__in=run_ids, failed=True).values_list("run", "card"))
    failures: dict[tuple[int, date], Counter[str]] = {}
    for run_id, card, graph_id, settled_at in found:
        if (run_id, card) not in counted:
            counted.add((run_id, card))
            failures.setdefault((graph_id, (settled_at or timezone.now()).date()), Counter())[card] += 1
    for (graph_id, day), by_card in failures.items():
        card_counts.add(graph_id, day, (), by_card)
    records.update(failed=True)
    GraphRun.objects.filter(pk__in=run_ids).update(failed_at=timezone.now())


def _unseen(user: User, server_id: int) -> QuerySet[GraphRun]:
    seen = FailuresSeen.objects.filter(server=server_id, user=user).values("until")
    return GraphRun.objects.filter(server=server_id, failed_at__gt=Coalesce(Subquery(seen), Value(NEVER)))


def count_unseen(user: User, server_id: int) -> int:
    """One statement, which reads only an index of the failed runs."""
    return _unseen(user, server_id).values("pk")[:MAX_UNSEEN].count()


class UnseenFailures:
    """The oldest of them, as they were when a page began to be drawn."""

    def __init__(self, user: User, server_id: int) -> None:
        self.user, self.server_id, self.at = user, server_id, timezone.now()
        oldest = _unseen(user, server_id).order_by("failed_at").values_list("pk", "failed_at")
        self.times: dict[int, datetime | None] = dict(oldest[:MAX_UNSEEN])

    @property
    def since(self) -> datetime | None:
        return next(iter(self.times.values()), None)

    def are_all_among(self, run_ids: Collection[int]) -> bool:
        return self.times.keys() <= set(run_ids)

    def mark_seen(self) -> None:
        """Writes nothing if there are none, so that reading the log waits for no writer."""
        if self.times:
            FailuresSeen.objects.update_or_create(server_id=self.server_id, user=self.user, defaults={"until": self.at})
