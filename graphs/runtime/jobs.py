import logging
import time
from datetime import timedelta

from django.db.models import Exists, Min, OuterRef
from django.utils import timezone

from graphs.models import (
    Backlog,
    CardCount,
    CommandUse,
    GraphRun,
    HeldEvent,
    Panel,
    Schedule,
    StoredValue,
    TimedRole,
    Waiting,
)
from graphs.runtime import (
    alerts,
    failed_runs,
    live,
    panels,
    posted_messages,
    proxied_messages,
    schedules,
    timed_roles,
    timers,
)
from tomori.core.database import delete_in_batches, is_temporary
from tomori.core.scheduler import TIMERS, every

logger = logging.getLogger(__name__)

KEEP_RUNS = timedelta(days=30)
JOB_SECONDS = 1
LATELY = timedelta(minutes=2)


@every(seconds=0, thread=TIMERS, if_any=[Backlog.objects.filter(held=False)])
def work_through_backlogs() -> None:
    """Servers take turns, for long enough to keep busy and not so long that other jobs are late."""
    deadline = time.monotonic() + JOB_SECONDS
    waiting = Backlog.objects.filter(held=False)
    while time.monotonic() < deadline and (servers := set(waiting.values_list("server", flat=True).distinct())):
        for server_id in servers:
            try:
                live.take_turn(server_id)
            except Exception as error:
                if is_temporary(error):
                    raise
                # Trying it again would fail again, and hold up the rest of this server's backlog.
                logger.exception("Could not go on with the backlog of server %d", server_id)
                oldest = waiting.filter(server=server_id).order_by("pk").values_list("pk", flat=True)
                Backlog.objects.filter(pk=oldest.first() or 0).delete()


@every(seconds=1, thread=TIMERS, if_any=[Waiting.objects.all(), TimedRole.objects.all(), Schedule.objects.all()])
def run_timers() -> None:
    """Each server's first timer, then each one's second, and so on."""
    deadline, servers = time.monotonic() + JOB_SECONDS, timers.servers_with_due_timers()
    while servers:
        servers = {server_id for server_id in servers if timers.run_next_timer(server_id)}
        if time.monotonic() > deadline:
            return


@every(seconds=0, thread=TIMERS, if_any=[HeldEvent.objects.all()])
def fire_held_events() -> None:
    deadline = time.monotonic() + JOB_SECONDS
    while time.monotonic() < deadline and (servers := proxied_messages.servers_with_due_events()):
        for server_id in servers:
            proxied_messages.fire_due_events(server_id)


@every(seconds=1, thread=TIMERS, if_any=[Panel.objects.filter(is_stale=True)])
def refresh_panels() -> None:
    for server_id in set(panels.stale_panels().values_list("server", flat=True)):
        panels.refresh(server_id)


@every(seconds=60)
def check_panels() -> None:
    """For what no run announces: the member count, a value that expired or was corrected, a refusal by Discord."""
    Panel.objects.filter(is_stale=False).update(is_stale=True)


@every(seconds=3600)
def prune_posted_messages() -> None:
    posted_messages.prune()


@every(seconds=60)
def retry_refused_removals() -> None:
    timed_roles.retry_refused_removals()


@every(seconds=60)
def forget_ended_timers() -> None:
    timed_roles.forget_ended_timers()


@every(seconds=60)
def follow_timezone_changes() -> None:
    """For a time zone that was changed in the admin."""
    schedules.follow_timezone_changes()


@every(seconds=3600)
def prune_expired_values() -> None:
    """They read as empty already. One is kept while a wait that was due before it expired could still read it."""
    overdue = Waiting.objects.filter(held=False).aggregate(first=Min("due_at"))["first"]
    delete_in_batches(StoredValue.objects.filter(expires_at__lte=min(overdue or timezone.now(), timezone.now())))


@every(seconds=3)
def count_refused_deliveries() -> None:
    failed_runs.count_refused_deliveries(timezone.now() - LATELY)


@every(seconds=3600)
def count_missed_refusals() -> None:
    """For those that came just before a stop."""
    failed_runs.count_refused_deliveries(timezone.now() - KEEP_RUNS)


@every(seconds=10)
def report_failures() -> None:
    for server_id in alerts.servers_with_failures_to_report():
        alerts.report_failures(server_id)


@every(seconds=3600)
def prune_runs() -> None:
    """A run that is still waiting stays, however old."""
    old = GraphRun.objects.filter(
        ~Exists(Waiting.objects.filter(run=OuterRef("pk"))), at__lt=timezone.now() - KEEP_RUNS
    )
    delete_in_batches(old)
    delete_in_batches(CommandUse.objects.filter(at__lt=timezone.now() - KEEP_RUNS))
    delete_in_batches(CardCount.objects.filter(day__lt=(timezone.now() - KEEP_RUNS).date()))
