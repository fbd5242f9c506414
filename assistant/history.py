"""The current conversation as the model reads it, refused attempts and tools' results included."""

import json
from collections.abc import Iterator
from dataclasses import replace

from django.db.models import Max, Prefetch, Q, QuerySet

from assistant.briefing import Briefing
from assistant.compact import data
from assistant.models import Message, Proposal, Step
from assistant.repairs import refusal
from assistant.subjects import withdrawn_questions
from commands.models import SkillCommand
from commands.tools import MAX_RESULT
from graphs.document.scope import Scope
from tomori.core.text import shorten
from tomori.llm.calls import PromptMessage

# About 3,000 tokens. Older questions drop out first, each with all its answers.
HISTORY_CHARACTERS = 12_000
# So that one long answer cannot push out everything else.
MAX_EARLIER_TURN = 4000
MAX_ANSWER_CHARACTERS = 30_000
# Within a run, older results make room for newer ones.
RESULTS_CHARACTERS = 40_000


def _messages(briefing: Briefing, steps: QuerySet[Step]) -> QuerySet[Message]:
    messages = briefing.run.conversation.messages.select_related("author", "proposal").defer("reasoning")
    return messages.prefetch_related(Prefetch("steps", steps))


def earlier_turns(briefing: Briefing) -> list[PromptMessage]:
    # Results that needed someone's switch, or that are about members, are not replayed. The tool can be called again.
    replayed = Step.objects.filter(state=Step.State.DONE, private=False, subjects=None)
    kept: list[PromptMessage] = []
    exchange: list[PromptMessage] = []
    written = SkillCommand.objects.filter(skill__agents=briefing.agent, mcp_tool__isnull=True)
    skill_commands = set(written.values_list("name", flat=True))
    if withdrawn := withdrawn_questions(briefing.run.conversation):
        replayed = replayed.filter(Q(host="") | ~Q(run__question__in=withdrawn))
    for message in _messages(briefing, replayed).filter(pk__lt=briefing.run.question_id).reverse().iterator(50):
        if message.question_id in withdrawn:
            message.as_written = "(This answer is no longer available.)"
        for step in message.steps.all():
            if step.name in skill_commands:
                step.instructions = ""
        turns = [
            *_turns(message, briefing),
            *(turn for step in message.steps.all() for turn in _step_turns(step, brief=True)),
        ]
        exchange[:0] = [replace(turn, text=_cut(briefing.mask(turn.text))) for turn in turns]
        if kept and sum(len(turn.text) for turn in exchange + kept) > HISTORY_CHARACTERS:
            break
        if message.kind == Message.Kind.QUESTION:
            kept, exchange = exchange + kept, []
    skills = _skills_in_use(briefing, replayed.filter(name__in=skill_commands)) if skill_commands else []
    return [*skills, *kept]


def _skills_in_use(briefing: Briefing, steps: QuerySet[Step]) -> list[PromptMessage]:
    """A skill can be in use over many messages, so its instructions are kept whole, however long ago it was called."""
    run = briefing.run
    earlier = steps.filter(run__conversation=run.conversation).exclude(name__in=run.steps.values("name"))
    newest = earlier.values("name").annotate(newest=Max("pk")).values("newest")
    turns: list[PromptMessage] = []
    room = MAX_RESULT
    for step in Step.objects.filter(pk__in=newest).reverse():
        room -= len(step.instructions)
        if turns and room < 0:
            text = f"The tool {step.name} ran earlier. Call it again if you need its instructions."
        else:
            text = f"The tool {step.name} ran earlier. Its instructions, while that work goes on:\n{step.instructions}"
        turns.insert(0, PromptMessage("user", briefing.mask(text)))
    return turns


def _cut(text: str) -> str:
    """Shortens a turn, and closes a <data> block whose end was cut off."""
    short = shorten(text, MAX_EARLIER_TURN)
    return short + "</data>" if short.count("<data ") > short.count("</data>") else short


def messages_of_run(briefing: Briefing) -> list[Message]:
    """The question and everything since."""
    return list(_messages(briefing, Step.objects.all()).filter(pk__gte=briefing.run.question_id))


def turns_of_run(briefing: Briefing, messages: list[Message]) -> list[PromptMessage]:
    run = briefing.run
    room = RESULTS_CHARACTERS
    for step in reversed([step for message in messages for step in message.steps.all()]):
        if room <= 0:
            step.result, step.instructions = "(dropped to save room)", ""
        room -= len(step.result) + len(step.instructions)
    turns: list[PromptMessage] = []
    for message in messages:
        turns += _turns(message, briefing) if message.pk != run.question_id else ()
        turns += (turn for step in message.steps.all() for turn in _step_turns(step))
    return turns


def _turns(message: Message, briefing: Briefing) -> Iterator[PromptMessage]:
    name = message.author.name if message.author else "A teammate"
    if message.kind == Message.Kind.QUESTION:
        yield PromptMessage("user", f"{name} asks: {message.text}")
    elif message.kind == Message.Kind.STEERING:
        yield PromptMessage("user", f"{name} adds: {message.text}\n(Answer the whole request with this in mind.)")
    elif message.kind != Message.Kind.FAILURE:
        yield PromptMessage("assistant", shorten(message.as_written, MAX_ANSWER_CHARACTERS) or "(nothing)")
    if proposal := getattr(message, "proposal", None):
        yield PromptMessage("user", _outcome(proposal, briefing.context.scope))


def _step_turns(step: Step, *, brief: bool = False) -> Iterator[PromptMessage]:
    if not step.forced and not brief:
        yield PromptMessage(
            "assistant", f'{{"tool_call":{{"name":{json.dumps(step.name)},"arguments":{step.arguments}}}}}'
        )
    if step.state == Step.State.FAILED:
        yield PromptMessage("user", f"The tool failed: {data('error', {'tool': step.name, 'error': step.result})}")
    else:
        instructions = f"\nIts instructions, to follow:\n{step.instructions}" if step.instructions else ""
        yield PromptMessage("user", f"The tool {step.name} has run. {data('its result', step.result)}{instructions}")


def _outcome(proposal: Proposal, scope: Scope) -> str:
    if proposal.state == Proposal.State.SUPERSEDED:
        return "(That proposal was withdrawn. Any of its operations that are still wanted must be sent again.)"
    if proposal.state != Proposal.State.REFUSED:
        return f"(That proposal was {'applied' if proposal.state == Proposal.State.APPLIED else 'not applied'}.)"
    return refusal(proposal, scope)
