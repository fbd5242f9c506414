"""Text that the asker adds during their run.

It is stored separately, and joins the conversation when the run reads it.
"""

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from assistant.changes import announce_change
from assistant.models import Conversation, Message, Proposal, Run, Steering
from assistant.runs import while_active
from tomori.core.errors import Conflict
from tomori.teams.models import User

MAX_WAITING = 5


def steer(conversation: Conversation, *, by: User, text: str) -> Run | None:
    """Adds the text to this person's active run here, or returns None if they have none. Call it in a transaction."""
    theirs = conversation.runs.filter(active=True, asker=by)
    # The write waits for a step that is being stored, so the run either sees this text or has ended.
    if not theirs.update(active=F("active")):
        return None
    run = theirs.defer("screen").get()
    if run.steering.count() >= MAX_WAITING:
        raise Conflict(_("The assistant has not read your last messages yet. Send this in a moment."))
    run.steering.create(text=text)
    announce_change(conversation, None)
    return run


def read_waiting(run: Run) -> bool:
    """Moves waiting text into the conversation, and returns whether there was any.

    The run's earlier proposal is then out of date, and is closed.
    """
    if not run.steering.exists():
        return False
    with while_active(run):
        for waiting in run.steering.all():
            run.conversation.messages.create(
                kind=Message.Kind.STEERING, author=run.asker, question=run.question, text=waiting.text
            )
            waiting.delete()
        outdated = Proposal.objects.filter(message__question=run.question, state=Proposal.State.OPEN)
        outdated.update(state=Proposal.State.SUPERSEDED, closed_by=run.asker)
    return True


def unread(conversation: Conversation, user: User) -> QuerySet[Steering]:
    """What this person sent too late for its run."""
    return Steering.objects.filter(run__conversation=conversation, run__asker=user, run__active=False)


def take_back(conversation: Conversation, user: User) -> str:
    """Deletes and returns the unread text. If two open pages ask at once, only one gets each text."""
    return "\n".join(each.text for each in unread(conversation, user) if each.delete()[0])
