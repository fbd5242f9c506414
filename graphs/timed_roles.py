"""Roles that are given for a time. The timer is a row, so it outlives a restart."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from graphs.effects import RemoveRole
from graphs.models import RunEffect, TimedRole
from graphs.obstacles import obstacle_to
from graphs.performing import Occasion
from tomori.discord import outbox
from tomori.discord.models import Effect as Delivery
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of

# For this long after we took a role away, an event may still list it among the member's.
STALE_ROLES = timedelta(minutes=10)
RETRY_REFUSED_AFTER = timedelta(minutes=10)
TIMER_KEY = "timer:"

REMOVAL_REFUSED = Q(removal__state=Delivery.State.FAILED)
REMOVAL_NOT_DONE = REMOVAL_REFUSED | Q(removal__state__in=[Delivery.State.PENDING, Delivery.State.SENDING])


def _timer(server: Server, account_id: int, role_id: int) -> QuerySet[TimedRole]:
    return TimedRole.objects.filter(server=server, account_id=account_id, role_id=role_id)


def start_timer(occasion: Occasion, role_id: int, seconds: int) -> bool:
    """Earning it again never shortens its time. False if they hold the role for good, which is not ours to end."""
    member, until = occasion.event.member, timezone.now() + timedelta(seconds=seconds)
    timer = _timer(occasion.server, member.id, role_id).select_for_update().first()
    if timer is None and (role_id in member.role_ids or _on_its_way(occasion.server, member.id, role_id)):
        return False
    if timer is None or timer.ended or timer.until < until:
        details = {"until": until, "ended": False, "removal": None, "run": occasion.run, "card": occasion.card}
        TimedRole.objects.update_or_create(
            server=occasion.server, account_id=member.id, role_id=role_id, defaults=details
        )
    return True


def _on_its_way(server: Server, account_id: int, role_id: int) -> bool:
    """In a jump over several levels, every level-up lists the roles from before the first."""
    grants = Delivery.objects.filter(server=server, account_id=account_id, kind=Delivery.Kind.ADD_ROLE, settled_at=None)
    return any(payload["role"] == str(role_id) for payload in grants.values_list("payload", flat=True))


def stop_timer(server: Server, account_id: int, role_id: int) -> None:
    _timer(server, account_id, role_id).delete()


def mark_taken(server: Server, account_id: int, role_id: int) -> None:
    """So that "remove it, then give it for a day" does not take them for someone who holds it for good."""
    taken = TimedRole(server=server, account_id=account_id, role_id=role_id, until=timezone.now(), ended=True)
    TimedRole.objects.bulk_create(
        [taken],
        update_conflicts=True,
        unique_fields=["server", "account_id", "role_id"],
        update_fields=["until", "ended", "removal"],
    )


def end_by(server: Server, account_id: int, role_id: int, until: datetime) -> None:
    """Take the role away at this time, unless a timer already does so earlier."""
    if not _timer(server, account_id, role_id).filter(ended=False, until__lte=until).exists():
        details = {"until": until, "ended": False, "removal": None}
        TimedRole.objects.update_or_create(server=server, account_id=account_id, role_id=role_id, defaults=details)


def end_due_timers() -> None:
    now = timezone.now()
    for timer in TimedRole.objects.filter(ended=False, until__lte=now).select_related("server", "run")[:500]:
        with transaction.atomic():
            if TimedRole.objects.filter(pk=timer.pk, ended=False, until=timer.until).update(ended=True, until=now):
                delivery = _take_away(timer)
                TimedRole.objects.filter(pk=timer.pk).update(removal=delivery)
                if timer.run and not timer.run.anonymous:
                    RunEffect.of(timer.run, timer.card, RemoveRole(timer.role_id), delivery).save()


def retry_refused_removals() -> None:
    """Only once the mirror shows that it can work, because Discord blocks a bot that it has to refuse too often."""
    refused = TimedRole.objects.filter(REMOVAL_REFUSED, removal__settled_at__lt=timezone.now() - RETRY_REFUSED_AFTER)
    for server in Server.objects.filter(pk__in=refused.values("server"), has_bot=True):
        snapshot, timers = snapshot_of(server, with_channels=False), refused.filter(server=server)
        members = server.members.filter(account_id__in=timers.values("account_id"))
        held = dict(members.values_list("account_id", "role_ids"))
        for timer in timers:
            role = snapshot.roles.get(timer.role_id)
            if role is None or role.deleted or timer.role_id not in held.get(timer.account_id, ()):
                timers.filter(pk=timer.pk).delete()
            elif not obstacle_to(RemoveRole(timer.role_id), snapshot):
                outbox.retry(Delivery.objects.filter(pk__in=timers.filter(pk=timer.pk).values("removal")))


def forget_ended_timers() -> None:
    """One stays until its role is really gone. Without it, the member would seem to hold the role for good."""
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
        _take_away(timer)


def drop_held_grants(server_id: int, account_id: int | None, role_id: int | str) -> None:
    """A grant that a restore held, if sent after the role's time is up, would give it for good."""
    held = Delivery.objects.filter(
        server=server_id, account_id=account_id, kind=Delivery.Kind.ADD_ROLE, state=Delivery.State.HELD
    )
    of_role = [pk for pk, payload in held.values_list("pk", "payload") if payload["role"] == str(role_id)]
    held.filter(pk__in=of_role).update(state=Delivery.State.CANCELLED)


def _take_away(timer: TimedRole) -> Delivery:
    drop_held_grants(timer.server_id, timer.account_id, timer.role_id)
    key = f"{TIMER_KEY}{timer.pk}:{timer.until.timestamp()}"
    return outbox.remove_role(key, timer.server, timer.account_id, timer.role_id, reason="Tomori: its time is up")
