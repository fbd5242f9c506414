"""Sends a team's open pages what changed in its conversations. A page that finds a gap in the numbers reads again."""

from functools import partial

from django.db import transaction
from django.db.models import F, Prefetch, Q, QuerySet

from assistant.models import ChangeCounter, Conversation, Message, Run, Steering, Step
from assistant.shapes import ConversationChange
from tomori.core.push import announce

# One for all changes, since building its fields takes longer than using them.
_serializer = ConversationChange()


def active_run(team_id: int) -> Run | None:
    return Run.objects.filter(team=team_id, active=True).select_related("asker").defer("screen").first()


def shown_messages(conversation_id: int) -> QuerySet[Message]:
    messages = Message.objects.filter(conversation=conversation_id).defer("as_written", "proposal__operations")
    steps = Prefetch("steps", Step.objects.only("after", "name", "state", "private"))
    return messages.select_related("author", "proposal__graph__server", "proposal__closed_by").prefetch_related(steps)


def latest_sequence(team_id: int) -> int:
    return ChangeCounter.objects.filter(pk=team_id).values_list("sequence", flat=True).first() or 0


def announce_change(conversation: Conversation, question_id: int | None) -> None:
    """After the commit, sends pages this question, the messages that followed from it, and the team's active run."""
    transaction.on_commit(partial(_send, conversation.team_id, conversation.pk, question_id), robust=True)


def announce_rereading(team_id: int) -> None:
    """Tells pages to read the conversation again, for a change that is not limited to one question."""
    announce(team_id, "conversation")


@transaction.atomic
def _send(team_id: int, conversation_id: int, question_id: int | None) -> None:
    """The counter stays locked while the state is read, so a higher number never has an older state."""
    counter = ChangeCounter.objects.filter(pk=team_id)
    if not counter.update(sequence=F("sequence") + 1):
        ChangeCounter.objects.get_or_create(pk=team_id)
        counter.update(sequence=F("sequence") + 1)
    unread = Steering.objects.filter(run__conversation=conversation_id, run__active=False)
    change = {
        "conversation": conversation_id,
        "sequence": latest_sequence(team_id),
        "busy": active_run(team_id),
        "unread_by": unread.values_list("run__asker", flat=True),
        "messages": shown_messages(conversation_id).filter(Q(pk=question_id or 0) | Q(question=question_id or 0)),
    }
    announce(team_id, "conversation", **_serializer.to_representation(change))
