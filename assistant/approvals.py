"""A tool that acts outside Tomori waits until a person has seen its arguments and allowed it."""

import time

from django.db import transaction
from django.utils.translation import gettext as _

from assistant import runs
from assistant.changes import announce_change
from assistant.models import Run, Step
from commands.tools import ToolUnavailable
from tomori.core.errors import Conflict, NotAllowed, Refused
from tomori.teams.models import User

# The whole team waits too, since it has one run at a time.
WAIT_SECONDS = 120
CHECK_SECONDS = 0.2


def wait_for_approval(run: Run, step: Step) -> None:
    """Raises `Refused` if it is declined, and `ToolUnavailable` if nobody answers."""
    waiting, watch = Step.objects.filter(pk=step.pk, state=Step.State.WAITING), runs.Watch(run)
    deadline = time.monotonic() + WAIT_SECONDS
    while waiting.exists():
        if time.monotonic() > deadline and waiting.update(state=Step.State.FAILED):
            message = _("Nobody allowed %(tool)s within %(seconds)d seconds, so it did not run. Ask again.")
            raise ToolUnavailable(message % {"tool": step.name, "seconds": WAIT_SECONDS})
        watch("")
        time.sleep(CHECK_SECONDS)
    with runs.while_active(run):
        step.refresh_from_db(fields=["state", "decided_by"])
    if step.state != Step.State.RUNNING:
        raise Refused(_("The person declined this call, so it did not run. Do not call it again unless they ask."))


def require_decider(user: User, run: Run) -> None:
    if user.pk not in (run.asker_id, run.team.owner_id):
        raise NotAllowed(_("Only the person who asked, or the team's owner, can decide this."))


@transaction.atomic
def decide(step: Step, *, allows: bool, by: User) -> None:
    waiting = Step.objects.filter(pk=step.pk, state=Step.State.WAITING)
    if not waiting.update(state=Step.State.RUNNING if allows else Step.State.FAILED, decided_by=by):
        raise Conflict(_("This tool is no longer waiting for an answer."))
    announce_change(step.run.conversation, step.run.question_id)
