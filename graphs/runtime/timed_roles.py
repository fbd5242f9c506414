"""Roles that are given for a time. The timer is a row, so it outlives a restart."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from graphs.engine.obstacles import obstacle_to
from graphs.language.effects import RemoveRole
from graphs.models import RunEffect, TimedRole
from graphs.runtime.performer_registry import EffectContext
from tomori.discord import outbox
from tomori.discord.models import OutboxItem
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of

# For this long after we took a role away, an event may still list it among the member's.
STALE_ROLES = timedelta(minutes=10)
RETRY_REFUSED_AFTER = timedelta(minutes=10)
TIMER_KEY = "timer:"

REMOVAL_REFUSED = Q(removal__state=OutboxItem.State.FAILED)
REMOVAL_NOT_DONE = REMOVAL_REFUSED | Q(removal__state__in=[OutboxItem.State.PENDING, OutboxItem.State.SENDING])


def _timer(server: Server, account_id: int, role_id: int) -> QuerySet[TimedRole]:
    return TimedRole.objects.filter(server=server, account_id=account_id, role_id=role_id)


def start_timer(context: EffectContext, role_id: int, seconds: int) -> None:
    """Earning it again never shortens its time. A withheld role has no timer, which could take one given by hand."""
    if context.run.in_shadow:
        return
    server, account_id, until = context.server, context.member.id, context.at + timedelta(seconds=seconds)
    if not _timer(server, account_id, role_id).filter(ended=False, until__gte=until).exists():
        details = {"until": until, "ended": False, "removal": None, "run": context.run, "card": context.card}
        TimedRole.objects.update_or_create(server=server, account_id=account_id, role_id=role_id, defaults=details)


def stop_timer(context: EffectContext, role_id: int) -> None:
    if not context.run.in_shadow:
        _timer(context.server, context.member.id, role_id).delete()


def end_by(server: Server, account_id: int, role_id: int, until: datetime) -> None:
    """Take the role away at this time, unless a timer already does so earlier."""
    if not _timer(server, account_id, role_id).filter(ended=False, until__lte=until).exists():
        details = {"until": until, "ended": False, "removal": None}
        TimedRole.objects.update_or_create(server=server, account_id=account_id, role_id=role_id, defaults=details)


def end(timer: TimedRole) -> None:
    """The caller holds the server's lock."""
    delivery = _take_away(timer)
    TimedRole.objects.filter(pk=timer.pk).update(ended=True, until=timezone.now(), removal=delivery)
    if timer.run and not timer.run.anonymous:
        record = RunEffect.of(timer.run, timer.card, RemoveRole(timer.role_id), delivery)
        if timer.account_id != timer.run.account_id:
            given = timer.run.effects.filter(account_id=timer.account_id).values_list("member_name", flat=True)
            record.account_id, record.member_name = timer.account_id, given.first() or ""
        record.save()


def retry_refused_removals() -> None:
    """Only once the mirror shows that it can work, because Discord blocks a bot that it has to refuse too often."""
    refused = TimedRole.objects.filter(REMOVAL_REFUSED, removal__settled_at__lt=timezone.now() - RETRY_REFUSED_AFTER)
    for server in Server.objects.filter(pk__in=refused.values("server"), has_bot=True):
        snapshot, timers = snapshot_of(server), refused.filter(server=server)
        members = server.members.filter(account_id__in=timers.values("account_id"))
        held = dict(members.values_list("account_id", "role_ids"))
        for timer in timers:
            role = snapshot.roles.get(timer.role_id)
            if role is None or role.deleted or timer.role_id not in held.get(timer.account_id, ()):
                timers.filter(pk=timer.pk).delete()
            elif not obstacle_to(RemoveRole(timer.role_id), snapshot):
                outbox.retry(OutboxItem.objects.filter(pk__in=timers.filter(pk=timer.pk).values("removal")))


def restart_withheld(timers: QuerySet[TimedRole]) -> None:
    """Their roles were really given, so they end again once the server is live."""
    timers.filter(removal__state=OutboxItem.State.WITHHELD).update(ended=False, removal=None)


def forget_ended_timers() -> None:
    """One stays until its role is really gone. Without it, the member would seem to hold the role for good."""
    restart_withheld(TimedRole.objects.all())
    stale = timezone.now() - STALE_ROLES
    ended = TimedRole.objects.filter(ended=True, until__lt=stale)
    ended.exclude(REMOVAL_NOT_DONE | Q(removal__settled_at__gte=stale)).delete()


def end_early(timers: QuerySet[TimedRole]) -> None:
    """Erasing one's data must not turn a timed role into a permanent one."""
    running = list(timers.filter(Q(ended=False) | REMOVAL_NOT_DONE).select_related("server"))
    timers.delete()
    # After the commit, because the same erasure empties the outbox.
    transaction.on_commit(lambda: _take_all_away(running))


def _take_all_away(timers: Iterable[TimedRole]) -> None:
    for timer in timers:
        _take_away(timer, asked_for=True)


def drop_held_grants(server_id: int, account_id: int | None, role_id: int | str) -> None:
    """A grant that a restore held, if sent after the role's time is up, would give it for good."""
    held = OutboxItem.objects.filter(
        server=server_id, account_id=account_id, kind=OutboxItem.Kind.ADD_ROLE, state=OutboxItem.State.HELD
    )
    of_role = [pk for pk, payload in held.values_list("pk", "payload") if payload["role"] == str(role_id)]
    held.filter(pk__in=of_role).update(state=OutboxItem.State.CANCELLED)


def _take_away(timer: TimedRole, *, asked_for: bool = False) -> OutboxItem:
    drop_held_grants(timer.server_id, timer.account_id, timer.role_id)
    key = f"{TIMER_KEY}{timer.pk}:{timer.until.timestamp()}"
    reason = "Tomori: its time is up"
    return outbox.remove_role(key, timer.server, timer.account_id, timer.role_id, reason=reason, asked_for=asked_for)
