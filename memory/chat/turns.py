"""Each channel's queue of turns. Code that changes a queue must hold the channel's lock."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from memory.chat import tasks, undo
from memory.chat.models import Turn
from memory.chat.replies import cancel_reply, delete_reply
from memory.chat.sources import withdraw_from_channel
from proxy.copies import was_copied
from proxy.locks import channel_lock
from proxy.models import Hold
from proxy.packing import pack, unpack
from tomori.core.queueing import wake
from tomori.discord.events import Message

State = Turn.State

OPEN = (State.QUEUED, State.RUNNING)
MAX_STARTS = 5
LEASE = timedelta(seconds=15)
# A worker's clock may be this far behind the bot's.
CLOCK_DIFFERENCE = timedelta(milliseconds=100)


def open_turns(channel_id: int) -> QuerySet[Turn]:
    """The channel's unfinished turns, with the running one first."""
    return Turn.objects.filter(channel_id=channel_id, state__in=OPEN).order_by("-state", "place", "line_id")


def wake_channel(channel_id: int) -> None:
    wake(tasks.take_turn, channel_id)


def enqueue(turn: Turn, *, after: timedelta = timedelta()) -> None:
    turn.state, turn.queued_at, turn.error, turn.lease_until = State.QUEUED, timezone.now() + after, "", None
    turn.save()
    wake(tasks.take_turn, turn.channel_id, countdown=after.total_seconds() or None)


def is_paused(turn: Turn) -> bool:
    return turn.queued_at > timezone.now() + CLOCK_DIFFERENCE


def claim_next(channel_id: int) -> Turn | None:
    with channel_lock(channel_id):
        turn = open_turns(channel_id).first()
        if turn is None or turn.state != State.QUEUED or is_paused(turn):
            return None
        return turn if turn.take(LEASE, state=State.RUNNING) else None


def end(turn: Turn, state: str, *, error: str = "") -> None:
    turn.state, turn.message, turn.lease_until = state, "", None
    Turn.objects.filter(pk=turn.pk).update(state=state, message="", error=error, lease_until=None)
    wake_channel(turn.channel_id)


def cancel(turn: Turn) -> bool:
    """Drops the turn and undoes what it saved, unless sending its answer has begun. Returns whether it was dropped."""
    if turn.state not in OPEN and not (turn.state in (State.ANSWERED, State.FAILED) and cancel_reply(turn)):
        return False
    undo.undo_all(turn)
    end(turn, State.DROPPED)
    return True


def retract(message_id: int) -> None:
    """Handles a message that was deleted, or reposted under a name that the bot does not answer."""
    for turn in Turn.objects.filter(message_id=message_id):
        if cancel(turn):
            resume_replaced(turn)
            continue
        if was_copied(message_id) and not Hold.objects.filter(pk=message_id).exists():
            undo.undo_all(turn)
            delete_reply(turn)
        elif timezone.now() - turn.queued_at < undo.UNDO_FOR:
            undo.undo_what_was_said(turn)
        withdraw_from_channel(turn)


def resume_replaced(dropped: Turn) -> None:
    """The message that the dropped one interrupted is still in the channel, and has had no answer."""
    theirs = Turn.objects.filter(channel_id=dropped.channel_id, place=dropped.place, profile=dropped.profile_id)
    earlier = theirs.exclude(state__in=[State.DROPPED, State.REFUSED]).order_by("line_id").last()
    if earlier and earlier.state == State.INTERRUPTED:
        earlier.interruptions = dropped.interruptions
        enqueue(earlier)


def start_again(turn: Turn) -> None:
    """Queues a turn again because what it read is out of date. Each start costs a model call, so there is a limit."""
    if turn.attempts >= MAX_STARTS:
        end(turn, State.DROPPED)
    elif turn.release(state=State.QUEUED):
        wake_channel(turn.channel_id)


def note_edit(message: Message) -> None:
    """A link's preview also arrives as an edit, and changes no text."""
    for turn in open_turns(message.channel_id).filter(message_id=message.id):
        if not turn.message or unpack(turn.message).content != message.content:
            Turn.objects.filter(pk=turn.pk).update(message=pack(message))
            start_again(turn)
