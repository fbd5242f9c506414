"""Undoes what a turn changed, when its message is deleted or proves to be somebody else's, or nobody was told.

Whatever changes a turn's records holds its channel's lock.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.core import serializers
from django.db.models import QuerySet
from django.utils import timezone

from memory.chat.models import Turn, UndoRecord
from memory.models import Memory, Profile, ServerNote
from memory.writing import Change
from proxy.locks import channel_lock
from tomori.discord.models import OutboxItem

Row = Memory | ServerNote

# PluralKit reproxies a message for one minute, or while nothing follows it.
UNDO_FOR = timedelta(minutes=10)


def record(turn: Turn, changes: Sequence[Change], confirmation: OutboxItem) -> None:
    UndoRecord.objects.bulk_create(
        UndoRecord(
            turn=turn,
            row=f"{row._meta.label} {row.pk}",
            account_id=_first_writer(row) or turn.account_id,
            before=_dump(change.before),
            after=_dump(change.after),
            confirmation_key=confirmation.key,
        )
        for change in changes
        if (row := change.before or change.after)
    )


def _first_writer(row: Row) -> int | None:
    """A correction repeats much of the note, so it is deleted when the note's first writer erases their data."""
    if not isinstance(row, ServerNote):
        return None
    first = ServerNote.objects.filter(pk=row.first_id).first()
    return (first and first.account_id) or row.account_id


def undo_all(turn: Turn) -> None:
    _undo(turn.undo_records.all())
    turn.undo_records.all().delete()


def undo_what_was_said(turn: Turn) -> None:
    """Undoes what the turn saved, but restores nothing that it forgot: people also delete the message that asked to
    forget.
    """
    _undo(turn.undo_records.exclude(after=""))


def move_to(turn: Turn, profile: Profile) -> None:
    """Moves the turn's new memories and notes to that speaker.

    Memories that it corrected or forgot belonged to someone else, and are restored.
    """
    _undo(turn.undo_records.all())
    for each in turn.undo_records.order_by("pk"):
        before, after = _load(each.before), _load(each.after)
        if isinstance(after, Memory):
            after.profile = profile
        elif after:
            after.member = profile.member
        if not isinstance(before, Memory) and _replace(before, after):
            each.after, each.is_undone = _dump(after), False
            each.save()
        else:
            each.delete()


def undo_unconfirmed() -> None:
    """Undoes changes whose confirmation message Discord refused."""
    refused = OutboxItem.objects.filter(
        key__in=UndoRecord.objects.values("confirmation_key"),
        state__in=[OutboxItem.State.FAILED, OutboxItem.State.CANCELLED],
    )
    for turn in Turn.objects.filter(
        undo_records__confirmation_key__in=list(refused.values_list("key", flat=True))
    ).distinct():
        with channel_lock(turn.channel_id):
            undo_all(turn)


def prune_records() -> None:
    old = UndoRecord.objects.filter(created_at__lt=timezone.now() - UNDO_FOR)
    confirmations = OutboxItem.objects.filter(key__in=old.values("confirmation_key"))
    unconfirmed = confirmations.exclude(state__in=[OutboxItem.State.SENT, OutboxItem.State.UNKNOWN])
    old.exclude(confirmation_key__in=unconfirmed.values("key")).delete()


def _undo(records: QuerySet[UndoRecord]) -> None:
    for each in records.filter(is_undone=False).order_by("-pk"):
        if _replace(_load(each.after), _load(each.before)):
            UndoRecord.objects.filter(pk=each.pk).update(is_undone=True)
        else:
            # The row has changed since. If a later turn forgot it, undoing that turn must not bring these words back.
            UndoRecord.objects.filter(row=each.row, pk__gte=each.pk).delete()


def _replace(old: Row | None, new: Row | None) -> bool:
    """Only if the database still has `old`, so that no later change is lost."""
    row = old or new
    assert row, "A change has a before or an after"
    stored = type(row).objects.filter(pk=row.pk).first()
    if (stored and stored.text) != (old and old.text):
        return False
    if new is None:
        type(row).objects.filter(pk=row.pk).delete()
        return True
    if (stored and old and stored.reach != old.reach) or not _references_exist(new):
        return False
    # A raw save keeps its dates.
    new.save_base(raw=True)
    return True


def _references_exist(row: Row) -> bool:
    references = [(field.related_model, getattr(row, field.attname)) for field in row._meta.fields if field.is_relation]
    return all(pk is None or model.objects.filter(pk=pk).exists() for model, pk in references)  # type: ignore[union-attr]


def _dump(row: Row | None) -> str:
    return serializers.serialize("json", [row]) if row else ""


def _load(text: str) -> Row | None:
    row = next(serializers.deserialize("json", text)).object if text else None
    return row if isinstance(row, Memory | ServerNote) else None
