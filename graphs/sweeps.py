import logging
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from graphs import live, timed_roles
from graphs.models import GraphRun, Waiting
from tomori.database import UNAVAILABLE
from tomori.sweeping import every

logger = logging.getLogger(__name__)

KEEP_RUNS = timedelta(days=30)
RETRY_WAIT_AFTER = timedelta(minutes=10)


@every(seconds=1)
def resume_waits() -> None:
    due = Waiting.objects.filter(due_at__lte=timezone.now()).order_by("due_at", "pk")
    for waiting_id in list(due.values_list("pk", flat=True)[:500]):
        try:
            live.resume(waiting_id)
        except UNAVAILABLE:
            raise
        except Exception:
            # It goes to the back, so that it holds up no other wait.
            logger.exception("Could not go on after wait %d", waiting_id)
            Waiting.objects.filter(pk=waiting_id).update(due_at=timezone.now() + RETRY_WAIT_AFTER)


@every(seconds=1)
def end_timed_roles() -> None:
    timed_roles.end_due_timers()


@every(seconds=60)
def forget_ended_timers() -> None:
    timed_roles.forget_ended_timers()


@every(seconds=3600)
def prune_runs() -> None:
    """A run that is still waiting stays, however old."""
    old = GraphRun.objects.filter(
        ~Exists(Waiting.objects.filter(run=OuterRef("pk"))), at__lt=timezone.now() - KEEP_RUNS
    )
    while ids := list(old.values_list("pk", flat=True)[:500]):
        GraphRun.objects.filter(pk__in=ids).delete()
