"""A run is a loop of stored steps. Whatever happens in it, the conversation says so and the team is freed."""

import logging
import time

from django.conf import settings
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _

from assistant import runs
from assistant.answers import read_answer
from assistant.models import Message, Run, Step
from assistant.prompt import build_prompt
from assistant.proposals import store_proposal
from graphs.cleaning import clean_graph
from graphs.document import read_graph
from graphs.versions import scope_of
from tomori.errors import Refused
from tomori.llm import door
from tomori.llm.calls import Caller
from tomori.llm.endpoints import endpoint_for

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3


def answer(run: Run) -> None:
    with translation.override(run.language):
        try:
            Answering(run).take_steps()
        except runs.RunOver:
            return
        except Refused as error:
            runs.fail(run, str(error))
        except Exception:
            logger.exception("Run %s failed", run.pk)
            connection.close_if_unusable_or_obsolete()
            runs.fail(run, _("Something went wrong on our side, and the operator's log has the detail. Ask again."))


class Answering:
    def __init__(self, run: Run) -> None:
        self.run, self.attempts = run, 0
        self.deadline = time.monotonic() + settings.RUN_SECONDS
        self.endpoint = endpoint_for(run.team)
        self.scope = scope_of(run.graph)
        self.screen = clean_graph(read_graph(run.screen), self.scope)
        self.caller = Caller(
            "assistant", team=run.team, user=run.asker, server=run.graph.server, conversation_id=run.conversation_id
        )

    def take_steps(self) -> None:
        for _step in range(settings.RUN_STEPS):
            if self.ask_model():
                return
        raise Refused(_("The assistant did not finish within %(limit)d steps.") % {"limit": settings.RUN_STEPS})

    def ask_model(self) -> bool:
        """Returns whether the run is over."""
        run, seconds = self.run, self.deadline - time.monotonic()
        prompt = build_prompt(run, self.screen, self.scope)
        said = read_answer(door.ask(self.endpoint, prompt, self.caller, seconds=seconds, watch=runs.Watch(run)))
        findings = said.check(self.screen, self.scope, highest_number=run.graph.highest_card_number)
        refused = findings is not None and findings.blocks
        self.attempts += refused
        over = not refused or self.attempts == MAX_ATTEMPTS
        with runs.holding(run):
            message = run.conversation.messages.create(
                kind=Message.Kind.ATTEMPT if refused else Message.Kind.ANSWER,
                question=run.question,
                text=said.message,
                reasoning=said.reasoning,
                as_written=said.as_written,
            )
            run.steps.create(kind=Step.Kind.MODEL, name=self.endpoint.model[:200], message=message)
            if findings:
                store_proposal(message, run.graph, self.screen, findings)
            if over:
                runs.finish(run)
        return over
