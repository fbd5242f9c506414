"""One call of a tool, as a step that everyone sees start and end. Its error goes back to the model."""

import json
import logging
import time

from django.db import connection
from django.utils.translation import gettext as _

from assistant import runs
from assistant.approvals import wait_for_approval
from assistant.briefing import Briefing
from assistant.models import Step, StepSubject
from commands.tools import MAX_RESULT, Command, Context, Result, ToolUnavailable
from graphs.document.graph import Json
from tomori.core.errors import Refused
from tomori.core.masking import mask_json
from tomori.core.text import shorten, storable
from tomori.llm.calls import ToolCall

logger = logging.getLogger(__name__)

MAX_ARGUMENTS = 10_000


def use_tool(briefing: Briefing, call: ToolCall, *, forced: bool) -> Result | None:
    """Runs the tool as a stored step. Returns None if the tool failed."""
    run = briefing.run
    name = call.name if call.name in briefing.commands else call.name.removeprefix("/").replace("_", "-")
    command = briefing.commands.get(name)
    # A remote tool is sent exactly what its step shows.
    arguments = (
        mask_json(call.arguments, briefing.keys) if call.arguments and command and command.host else call.arguments
    )
    shown = briefing.mask(json.dumps(arguments, ensure_ascii=False))
    fault = _fault_in(command, arguments, shown, briefing.context)
    with runs.while_active(run, lease=runs.TOOL_LEASE):
        step = run.steps.create(
            kind=Step.Kind.TOOL,
            state=Step.State.WAITING if command and command.needs_approval and not fault else Step.State.RUNNING,
            after=run.conversation.messages.only("pk", "conversation").last(),
            name=command.name if command else briefing.mask(call.name)[:200],
            arguments=shorten(storable(shown), MAX_ARGUMENTS),
            host=command.host if command else "",
            forced=forced,
            private=bool(command and command.private),
        )
    result = _result_of(command, arguments or {}, step, briefing) if command and not fault else _failed(step, fault)
    step.result, step.instructions = _bounded(result.text, briefing), _bounded(result.instructions, briefing)
    with runs.while_active(run):
        step.save()
        StepSubject.objects.bulk_create(
            StepSubject(step=step, question=run.question, account_id=each) for each in set(result.about)
        )
    return result if step.state == Step.State.DONE else None


def _fault_in(command: Command | None, arguments: Json | None, shown: str, context: Context) -> str:
    if command is None:
        return _("There is no such tool. Edits to the graph go in the answer's “operations”.")
    if arguments is None:
        return _("The arguments were not a JSON object.")
    if command.host and len(shown) > MAX_ARGUMENTS:
        return _("The arguments are too long for a person to check.")
    required = command.parameters(context)["required"] if command.host else []
    if missing := [name for name in required if name not in arguments]:
        return _("The tool needs these arguments: %(names)s.") % {"names": ", ".join(missing)}
    return ""


def _result_of(command: Command, arguments: Json, step: Step, briefing: Briefing) -> Result:
    try:
        if step.state == Step.State.WAITING:
            started = time.monotonic()
            try:
                wait_for_approval(briefing.run, step)
            finally:
                briefing.seconds_waited += time.monotonic() - started
        result, step.state = command.run(briefing.context, arguments), Step.State.DONE
    except ToolUnavailable as error:
        Step.objects.filter(pk=step.pk).update(state=Step.State.FAILED, result=str(error))
        raise
    except runs.RunOver:
        raise
    except Refused as error:
        return _failed(step, str(error))
    except Exception:
        logger.exception("The tool %s failed in run %s", step.name, briefing.run.pk)
        connection.close_if_unusable_or_obsolete()
        return _failed(step, _("The tool failed, and the operator's log has the detail."))
    return result


def _failed(step: Step, reason: str) -> Result:
    step.state = Step.State.FAILED
    return Result(reason)


def _bounded(text: str, briefing: Briefing) -> str:
    """Masks the text before cutting it, since masking does not recognise half a key."""
    text = storable(briefing.mask(text))
    return text if len(text) <= MAX_RESULT else text[:MAX_RESULT] + "\n" + _("(Cut here: the rest is too long.)")
