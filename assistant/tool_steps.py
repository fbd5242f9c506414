"""One call of a tool, as a step that everyone sees start and end. Its error goes back to the model."""

import json
import logging

from django.db import connection
from django.utils.translation import gettext as _

from assistant import runs
from assistant.briefing import Briefing
from assistant.models import Step, StepSubject
from commands.tools import MAX_RESULT, Result
from tomori.core.errors import Refused
from tomori.core.text import shorten, storable
from tomori.llm.calls import ToolCall

logger = logging.getLogger(__name__)

MAX_ARGUMENTS = 10_000


def use_tool(briefing: Briefing, call: ToolCall, *, forced: bool) -> Result | None:
    """Runs the tool as a stored step. Returns None if the tool failed."""
    run = briefing.run
    name = call.name if call.name in briefing.commands else call.name.removeprefix("/").replace("_", "-")
    command = briefing.commands.get(name)
    with runs.while_active(run, lease=runs.TOOL_LEASE):
        step = run.steps.create(
            kind=Step.Kind.TOOL,
            state=Step.State.RUNNING,
            after=run.conversation.messages.only("pk", "conversation").last(),
            name=command.name if command else briefing.mask(call.name)[:200],
            arguments=shorten(briefing.mask(json.dumps(call.arguments, ensure_ascii=False)), MAX_ARGUMENTS),
            forced=forced,
            private=bool(command and command.private),
        )
    try:
        if command is None:
            raise Refused(_("There is no such tool. Edits to the graph go in the answer's “operations”."))
        if call.arguments is None:
            raise Refused(_("The arguments were not a JSON object."))
        result, step.state = command.run(briefing.context, call.arguments), Step.State.DONE
    except Refused as error:
        result, step.state = Result(str(error)), Step.State.FAILED
    except Exception:
        logger.exception("The tool %s failed in run %s", step.name, run.pk)
        connection.close_if_unusable_or_obsolete()
        result, step.state = Result(_("The tool failed, and the operator's log has the detail.")), Step.State.FAILED
    step.result, step.instructions = _bounded(result.text, briefing), _bounded(result.instructions, briefing)
    with runs.while_active(run):
        step.save()
        StepSubject.objects.bulk_create(
            StepSubject(step=step, question=run.question, account_id=each) for each in set(result.about)
        )
    return result if step.state == Step.State.DONE else None


def _bounded(text: str, briefing: Briefing) -> str:
    """Masks the text before cutting it, since masking does not recognise half a key."""
    text = storable(briefing.mask(text))
    return text if len(text) <= MAX_RESULT else f"{text[:MAX_RESULT]}\n{_('(Cut here: the rest is too long.)')}"
