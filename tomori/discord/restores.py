"""What a restore does with the outbox."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tomori.discord.models import OutboxItem, Shard
from tomori.discord.outbox import wake_bot
from tomori.installation.held import HeldItem, HeldKind
from tomori.servers.snapshot import Snapshot

Kind, State = OutboxItem.Kind, OutboxItem.State

# The others are harmless to repeat.
HELD_KINDS = [kind for kind in Kind if kind not in (Kind.DELETE_MESSAGE, Kind.SET_COMMANDS)]


def hold_effects() -> None:
    """A held item counts as settled, so that its lane goes on without it."""
    pending = OutboxItem.objects.filter(settled_at=None, kind__in=HELD_KINDS)
    # An item with no server has no admin who could send or drop it.
    pending.filter(server=None).update(state=State.CANCELLED, settled_at=timezone.now())
    pending.update(state=State.HELD, settled_at=timezone.now())


def send(items: QuerySet[OutboxItem]) -> int:
    transaction.on_commit(wake_bot)
    return items.update(state=State.PENDING, settled_at=None, attempts=0, first_tried_at=None, lease_until=None)


def drop(items: QuerySet[OutboxItem]) -> int:
    return items.update(state=State.CANCELLED, settled_at=timezone.now())


def describe(items: QuerySet[OutboxItem], snapshot: Snapshot) -> Iterator[HeldItem]:
    """Never a message's text, which may be for a channel that the reader cannot see."""
    members = snapshot.server.members.filter(account_id__in=[each.account_id for each in items if each.account_id])
    names = dict(members.values_list("account_id", "name"))
    sentences: dict[str, str] = {
        Kind.ADD_ROLE: _("Give %(role)s to %(member)s"),
        Kind.REMOVE_ROLE: _("Take %(role)s from %(member)s"),
        Kind.SEND_MESSAGE: _("Post a message in %(channel)s"),
        Kind.SEND_DM: _("Send a DM to %(member)s"),
        Kind.DELETE_MESSAGE: _("Delete a message in %(channel)s"),
        Kind.TIME_OUT: _("Time out %(member)s"),
        Kind.SET_NICKNAME: _("Change the nickname of %(member)s"),
    }
    for item in items:
        parts = {
            "member": _("someone") if item.confidential else names.get(item.account_id or 0, item.account_id),
            "role": snapshot.role_name(item.payload.get("role", 0)),
            "channel": snapshot.channel_name(item.payload.get("channel", 0)),
        }
        yield HeldItem(
            item.pk,
            sentences.get(item.kind, _("Change a message or a thread in %(channel)s")) % parts,
            item.due_at,
        )


def forget_when_heard() -> None:
    """The time since the backup was no outage: its level-ups have been announced and rewarded."""
    Shard.objects.update(heard_at=None)


on_restore = [hold_effects, forget_when_heard]
held = [
    HeldKind(
        "effects",
        gettext_lazy("Roles and messages"),
        lambda server: server.outbox.filter(state=State.HELD).order_by("pk"),
        describe,
        send,
        drop,
    )
]
