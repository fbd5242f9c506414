from datetime import timedelta

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from memory.chat import turns, undo
from memory.chat.models import Allowance, Turn, UndoRecord
from memory.chat.replies import language_of
from memory.chat.turn_worker import fail
from proxy.jobs import KEEP_ATTRIBUTIONS
from proxy.locks import channel_lock
from tomori.core import leases
from tomori.core.database import delete_in_batches
from tomori.core.scheduler import every
from tomori.discord.models import OutboxItem

State = Turn.State

WAKE_AGAIN_AFTER = timedelta(seconds=2)
# A message that has waited this long is not answered, since the conversation has moved on.
STALE_AFTER = timedelta(minutes=10)
MAX_ATTEMPTS = 3


@every(seconds=2, if_any=[Turn.objects.filter(state__in=turns.OPEN)])
def recover_turns() -> None:
    now = timezone.now()
    for turn in Turn.objects.filter(leases.expired(), state__in=turns.OPEN, state=State.RUNNING):
        _run_again(turn)
    queued = Turn.objects.filter(state__in=turns.OPEN, state=State.QUEUED)
    for channel_id in set(queued.filter(queued_at__lt=now - WAKE_AGAIN_AFTER).values_list("channel_id", flat=True)):
        with channel_lock(channel_id):
            stale = queued.filter(channel_id=channel_id, queued_at__lt=now - STALE_AFTER)
            stale.update(state=State.DROPPED, message="")
            if not turns.open_turns(channel_id).filter(state=State.RUNNING).exists():
                turns.wake_channel(channel_id)


def _run_again(turn: Turn) -> None:
    """Restarts a turn whose worker died. Nothing was written or sent, since that happens only when a turn ends."""
    if turn.attempts >= MAX_ATTEMPTS:
        with translation.override(language_of(turn.server)):
            fail(turn, _("The worker stopped in the middle of this answer, several times."))
        return
    with channel_lock(turn.channel_id):
        turn.held().filter(leases.expired()).update(state=State.QUEUED, lease_until=None)


every(seconds=1, if_any=[UndoRecord.objects.all()])(undo.undo_unconfirmed)
every(seconds=60)(undo.prune_records)


@every(seconds=300)
def forget_sent_answers() -> None:
    """Removes the text of sent answers, since it can quote memories and DMs and is no longer needed."""
    OutboxItem.objects.filter(key__startswith="chat:", settled_at__isnull=False, payload__has_key="body").update(
        payload={}
    )


@every(seconds=3600)
def prune_turns() -> None:
    # The turn's row prevents a second answer, so it is kept for as long as its line could be reposted.
    delete_in_batches(Turn.objects.filter(created_at__lt=timezone.now() - KEEP_ATTRIBUTIONS))
    delete_in_batches(Allowance.objects.filter(day__lt=timezone.now().date() - timedelta(days=1)))
