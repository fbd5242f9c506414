"""What a restore does with waits, backlogs, timed roles and schedules. It runs after the outbox has been held."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from graphs.models import Backlog, HeldEvent, Waiting
from graphs.runtime.schedules import skip_missed_times
from graphs.runtime.timed_roles import TIMER_KEY, drop_held_grants
from tomori.discord import restores as outbox
from tomori.discord.models import OutboxItem
from tomori.installation.held import HeldItem, HeldKind
from tomori.servers.snapshot import Snapshot


def hold_runs() -> None:
    """A wait that is not due yet cannot have ended anywhere else, so it goes on."""
    Waiting.objects.filter(due_at__lte=timezone.now()).update(held=True)
    Backlog.objects.update(held=True)
    HeldEvent.objects.all().delete()


def keep_ending_timed_roles() -> None:
    removals = OutboxItem.objects.filter(state=OutboxItem.State.HELD, key__startswith=TIMER_KEY)
    for server_id, account_id, payload in removals.values_list("server", "account_id", "payload"):
        drop_held_grants(server_id, account_id, payload["role"])
    outbox.send(removals)


def _describe_waits(waits: QuerySet[Waiting], snapshot: Snapshot) -> Iterator[HeldItem]:
    for wait in waits:
        name = _("someone") if wait.run.anonymous else wait.run.member_name or _("an event that is about no member")
        yield HeldItem(wait.pk, _("The cards after a wait, for %(member)s") % {"member": name}, wait.due_at)


def _describe_backlog(rows: QuerySet[Backlog], snapshot: Snapshot) -> Iterator[HeldItem]:
    for row in rows:
        yield HeldItem(row.pk, _("Rewards for %(member)s") % {"member": row.member_name}, None)


def _release(rows: QuerySet[Waiting] | QuerySet[Backlog]) -> int:
    return rows.update(held=False)


def _drop(rows: QuerySet[Waiting] | QuerySet[Backlog]) -> int:
    return rows.delete()[0]


on_restore = [hold_runs, keep_ending_timed_roles, skip_missed_times]
held = [
    HeldKind(
        "waits",
        gettext_lazy("Waits that have ended"),
        lambda server: Waiting.objects.filter(run__server=server, held=True).select_related("run").order_by("due_at"),
        _describe_waits,
        _release,
        _drop,
    ),
    HeldKind(
        "backlog",
        gettext_lazy("Rewards that had not run yet"),
        lambda server: server.backlog.filter(held=True).order_by("pk"),
        _describe_backlog,
        _release,
        _drop,
    ),
]
