"""A run is a loop of stored steps.

However it ends, the conversation shows the outcome and the team's lock is released.
"""

import logging
import time
from dataclasses import replace
from functools import partial

from django.conf import settings
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _

from assistant import runs, steering
from assistant.answers import Findings, Said, arguments_in, read_answer
from assistant.briefing import Briefing
from assistant.citations import with_links
from assistant.models import Message, Run, Step, StepSubject
from assistant.pages import path_of
from assistant.prompt import arguments_prompts, build_prompt
from assistant.proposals import store_proposal
from assistant.tool_steps import use_tool
from commands.tools import Command
from graphs.document.graph import Json
from tomori.core.errors import Refused
from tomori.llm import model_client
from tomori.llm.calls import Caller, Completion, EndpointRefused, Prompt, ToolCall
from tomori.llm.endpoints import endpoint_for

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
MAX_CALLS_AT_ONCE = 4


def answer(run: Run) -> None:
    with translation.override(run.language):
        try:
            RunLoop(run).run_steps()
        except runs.RunOver:
            runs.report_if_deleted(run)
        except Refused as error:
            runs.fail(run, str(error))
        except Exception:
            logger.exception("Run %s failed", run.pk)
            connection.close_if_unusable_or_obsolete()
            runs.fail(run, _("Something went wrong on our side, and the operator's log has the detail. Ask again."))


class RunLoop:
    def __init__(self, run: Run) -> None:
        self.run, self.refusals, self.steps_left = run, 0, settings.RUN_STEPS
        self.deadline = time.monotonic() + settings.RUN_SECONDS
        self.endpoint = endpoint_for(run.team)
        self.briefing = Briefing(run)
        self.caller = Caller(
            "assistant", team=run.team, user=run.asker, server=run.graph.server, conversation_id=run.conversation_id
        )
        # What led to the next answer: the model's reasoning while it called tools, and the edit drafted so far.
        self.thoughts: list[str] = []
        self.draft: list[Json] = []
        # Whether the draft is proposed if the next answer has no operations.
        self.draft_stands = False

    def run_steps(self) -> None:
        if self.run.command:
            self.steps_left -= 1
            self.use(self.forced_call(), forced=True)
        while self.steps_left > 0:
            self.steps_left -= 1
            if steering.read_waiting(self.run):
                self.draft_stands = False
            reply = self.ask(build_prompt(self.briefing, has_draft=bool(self.draft)))
            said = read_answer(reply)
            if reply.tool_calls and not reply.cut_off:
                self.thoughts.append(said.reasoning)
                self.keep_draft(said.building_on(self.draft).listed_operations)
                self.note_model_step()
                for call in reply.tool_calls[:MAX_CALLS_AT_ONCE]:
                    self.use(call)
            elif self.store_answer(said):
                return
        message = _("The assistant did not finish within %(limit)d steps. Ask for one thing at a time.")
        raise Refused(message % {"limit": settings.RUN_STEPS})

    def ask(self, prompt: Prompt) -> Completion:
        seconds = self.deadline + self.briefing.seconds_waited - time.monotonic()
        watch, notify = runs.Watch(self.run), partial(runs.show_notice, self.run)
        return model_client.ask(self.endpoint, prompt, self.caller, seconds=seconds, watch=watch, notify=notify)

    def note_model_step(self) -> None:
        with runs.while_active(self.run):
            self.run.steps.create(kind=Step.Kind.MODEL, name=self.endpoint.model[:200])

    def forced_call(self) -> ToolCall:
        """No endpoint can be trusted to call a named tool, so we call it. At most, the model supplies arguments."""
        command = self.briefing.commands.get(self.run.command)
        if command and command.host:
            return ToolCall(command.name, self.remote_arguments_for(command))
        arguments = self.arguments_for(command) if command and command.arguments and self.run.subject else None
        return ToolCall(self.run.command, {**(arguments or {}), "subject": self.run.subject})

    def remote_arguments_for(self, command: Command) -> Json:
        """Where the model gives none, the person's words are the one text that the tool needs."""
        parameters, subject = command.parameters(self.briefing.context), self.run.subject
        if not (subject and parameters["properties"]):
            return {}
        if arguments := self.arguments_for(command):
            return arguments
        return {
            name: subject for name in parameters["required"][:1] if parameters["properties"][name]["type"] == "string"
        }

    def arguments_for(self, command: Command) -> Json | None:
        for prompt in arguments_prompts(self.briefing, command):
            self.steps_left -= 1
            try:
                reply = self.ask(prompt)
            except EndpointRefused:
                # The endpoint may accept the other form. If it accepts neither, the next step shows its explanation.
                continue
            self.note_model_step()
            if arguments := arguments_in(reply, command.name, command.parameters(self.briefing.context)):
                return arguments
        return None

    def use(self, call: ToolCall, *, forced: bool = False) -> None:
        result = use_tool(self.briefing, call, forced=forced)
        if result and (forced or not result.only_if_typed):
            self.keep_draft(list(result.operations))

    def keep_draft(self, operations: list[Json]) -> None:
        if operations:
            self.draft, self.draft_stands = operations, True

    def check(self, said: Said) -> Findings | None:
        context = self.briefing.context
        options = {"highest_number": self.run.graph.highest_card_number}
        findings = said.building_on(self.draft).check(context.screen, context.scope, **options)
        if findings is None and self.draft_stands:
            # An answer with no operations proposes the draft, unless the draft has blocking problems.
            drafted = replace(said, operations=self.draft).check(context.screen, context.scope, **options)
            return drafted if drafted and not drafted.blocks else None
        # Only once, since the person may really have asked for that.
        return findings.with_doubts_blocking() if findings and not self.refusals else findings

    def store_answer(self, said: Said) -> bool:
        """Store an answer. Returns whether the run is over."""
        run, context, findings = self.run, self.briefing.context, self.check(said)
        refused = findings is not None and findings.blocks
        is_last_attempt = findings is not None and self.refusals == MAX_ATTEMPTS - 1
        self.refusals += refused
        self.draft_stands = False
        with runs.while_active(run):
            page_path = "" if refused else path_of(said.page, run.graph, context.scope.kind)
            message = run.conversation.messages.create(
                kind=Message.Kind.ATTEMPT if refused else Message.Kind.ANSWER,
                question=run.question,
                text=with_links(said.message, context.sources),
                reasoning="\n\n".join(filter(None, [*self.thoughts, said.reasoning])),
                as_written=said.as_written,
                page=said.page if page_path else "",
                page_path=page_path,
            )
            step = run.steps.create(kind=Step.Kind.MODEL, name=self.endpoint.model[:200])
            StepSubject.objects.bulk_create(
                StepSubject(step=step, question=run.question, account_id=each) for each in self.briefing.note_writers
            )
            if findings:
                store_proposal(message, run.graph, context.screen, findings)
            is_steered = self.steps_left > 0 and run.steering.exists()
            if over := is_last_attempt or not (refused or is_steered):
                runs.finish(run)
        self.thoughts = []
        return over
