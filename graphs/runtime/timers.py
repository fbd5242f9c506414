"""Waits, timed roles and schedules that are due. They run in the order of their times, each as if it were on time."""

import logging
from datetime import timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from graphs.cards.actions import Wait
from graphs.cards.schedule import schedule_key
from graphs.document.schedules import latest_time
from graphs.engine import runner
from graphs.language import skipping
from graphs.language.events import ABOUT_NOBODY, MEMBER_JOINED, MEMBER_LEFT, NOBODY, SCHEDULE, Event
from graphs.models import Backlog, GraphRun, Schedule, TimedRole, Waiting
from graphs.runtime import anonymity, live, runs, schedules, timed_roles
from graphs.runtime.backlog import Start
from graphs.runtime.listening import is_switched_on
from graphs.runtime.live_graphs import graph_in, live_version
from graphs.runtime.run_state import loaded_event_values, with_speakers_name
from tomori.core.database import is_temporary
from tomori.discord.events import Member
from tomori.servers.configuration import Configuration, lock_server

logger = logging.getLogger(__name__)

RETRY_WAIT_AFTER = timedelta(minutes=10)


def _due_waits() -> QuerySet[Waiting]:
    return Waiting.objects.filter(due_at__lte=timezone.now(), held=False)


def _due_roles() -> QuerySet[TimedRole]:
    """In shadow mode they wait, since a withheld removal would leave the role for good."""
    return TimedRole.objects.filter(until__lte=timezone.now(), ended=False, server__shadow_since=None)


def _due_schedules() -> QuerySet[Schedule]:
    return Schedule.objects.filter(due_at__lte=timezone.now())


def servers_with_due_timers() -> set[int]:
    others = (rows.values_list("server", flat=True) for rows in (_due_roles(), _due_schedules()))
    return set(_due_waits().values_list("run__server", flat=True).union(*others))


@transaction.atomic
def run_next_timer(server_id: int) -> bool:
    """Returns whether there was one. A role whose time is up goes before a wait that ends at the same moment."""
    configuration = lock_server(server_id)
    wait = _due_waits().filter(run__server=server_id).select_related("run").order_by("due_at", "pk").first()
    role = _due_roles().filter(server=server_id).select_related("server", "run").order_by("until", "pk").first()
    timer = role if role and not (wait and wait.due_at < role.until) else wait
    schedule = _due_schedules().filter(server=server_id).select_related("graph").order_by("due_at", "pk").first()
    if schedule and (
        timer is None or schedule.due_at < (timer.until if isinstance(timer, TimedRole) else timer.due_at)
    ):
        _fire_schedule(configuration, schedule)
        return True
    if timer is None:
        return False
    account_id = timer.account_id if isinstance(timer, TimedRole) else timer.run.account_id
    if Backlog.objects.filter(server=server_id, account_id=account_id, held=False).exists():
        # What an earlier event still owes this member comes first.
        live.take_turn(server_id)
    elif isinstance(timer, TimedRole):
        timed_roles.end(timer)
    else:
        _resume_or_postpone(configuration, timer)
    return True


def _fire_schedule(configuration: Configuration, schedule: Schedule) -> None:
    """Of the times that an outage missed, only the last is caught up, after the timers that were due before it."""
    at, server = (
        latest_time(schedule.cron, ZoneInfo(schedule.due_in), schedule.due_at, timezone.now()),
        configuration.server,
    )
    if at > schedule.due_at:
        Schedule.objects.filter(pk=schedule.pk).update(due_at=at)
        return
    schedules.move_on(schedule, server, timezone.now())
    version, is_on = live_version(schedule.graph), is_switched_on(configuration, schedule.graph)
    if not (version and is_on and server.team_id and server.has_bot):
        return
    event = Event(SCHEDULE, NOBODY, text=schedule_key(schedule.cron, schedule.timezone))
    start = Start(
        f"schedule:{schedule.pk}:{at.timestamp()}", event, runner.triggered_by(graph_in(version), event), 0, at
    )
    try:
        with transaction.atomic():
            live.fire(server, runs.start(configuration, version, start).caused, depth=1, caused_by=start.key, at=at)
    except Exception as error:
        if is_temporary(error):
            raise
        logger.exception("Could not run schedule %d", schedule.pk)


def _resume_or_postpone(configuration: Configuration, wait: Waiting) -> None:
    stored = Waiting.objects.filter(pk=wait.pk)
    try:
        with transaction.atomic():
            stored.delete()
            _resume(configuration, wait)
    except Exception as error:
        if is_temporary(error):
            raise
        # It goes to the back, so that it holds up no other timer.
        logger.exception("Could not go on after wait %d", wait.pk)
        stored.update(due_at=timezone.now() + RETRY_WAIT_AFTER)


def _resume(configuration: Configuration, wait: Waiting) -> None:
    """In the version that began it, with the member as they are now."""
    run, server = wait.run, configuration.server
    run.server, event = server, event_of(run)
    if event is None or server.team_id is None or _began_anew(run):
        reason = skipping.LEFT if event is None else skipping.REJOINED if server.team_id else skipping.RELEASED
        run.effects.filter(card=wait.card).update(skipped=reason)
    else:
        caused = runs.go_on(configuration, wait, event).caused
        live.fire(server, caused, depth=run.depth + 1, caused_by=run.key, at=wait.due_at)
    if run.anonymous:
        anonymity.forget_finished(GraphRun.objects.filter(pk=run.pk))


def event_of(run: GraphRun) -> Event | None:
    """None if its member has left since."""
    if run.event in ABOUT_NOBODY:
        member = NOBODY
    elif row := run.server.members.filter(account_id=run.account_id).first():
        member = Member.from_row(row)
    elif run.event == MEMBER_LEFT:
        member = Member(run.account_id, name=run.member_name)
    else:
        return None
    return with_speakers_name(Event(run.event, member, loaded_event_values(run.values), run.channel_id, run.message_id))


def _began_anew(run: GraphRun) -> bool:
    """Whether a later join reached one of its waits. One that a "once" card stopped leaves this run to pay."""
    if run.event != MEMBER_JOINED:
        return False
    cards = graph_in(run.version).by_id
    waits = {card for card, *_rest in run.path if cards[card].type == Wait.type}
    later = GraphRun.objects.filter(server=run.server_id, account_id=run.account_id, event=MEMBER_JOINED, pk__gt=run.pk)
    return any(card in waits for path in later.values_list("path", flat=True) for card, *_rest in path)
