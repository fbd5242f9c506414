"""The current conversation as the model reads it, refused attempts and tools' results included."""

import json
from collections.abc import Iterator
from dataclasses import replace

from django.db.models import Prefetch, QuerySet

from assistant.briefing import Briefing
from assistant.compact import data, operation_for_model
from assistant.models import Message, Proposal, Step
from assistant.subjects import withdrawn_questions
from graphs.document import Json
from graphs.scope import Scope
from tomori.llm.calls import Turn
from tomori.text import shorten

# About 3,000 tokens. Older questions drop out first, each with all its answers.
HISTORY_CHARACTERS = 12_000
# So that one long answer cannot push out everything else.
MAX_EARLIER_TURN = 4000
MAX_ANSWER_CHARACTERS = 30_000
# Within a run, older results make room for newer ones.
RESULTS_CHARACTERS = 40_000
MAX_PROBLEMS = 20
REPAIR = "Read the request again, and send the whole corrected answer. If it cannot be done, say so and ask."


def _messages(briefing: Briefing, steps: QuerySet[Step]) -> QuerySet[Message]:
    messages = briefing.run.conversation.messages.select_related("author", "proposal").defer("reasoning")
    return messages.prefetch_related(Prefetch("steps", steps))


def earlier_turns(briefing: Briefing) -> list[Turn]:
    # What came from behind someone's switch, or tells of members, is never replayed. The tool can be called again.
    replayed = Step.objects.filter(state=Step.State.DONE, private=False, subjects=None)
    kept: list[Turn] = []
    exchange: list[Turn] = []
    withdrawn = withdrawn_questions(briefing.run.conversation)
    for message in _messages(briefing, replayed).filter(pk__lt=briefing.run.question_id).reverse().iterator(50):
        if message.question_id in withdrawn:
            message.as_written = "(This answer is no longer available.)"
        turns = [
            *_turns(message, briefing),
            *(turn for step in message.steps.all() for turn in _step_turns(step, brief=True)),
        ]
        exchange[:0] = [replace(turn, text=_cut(briefing.mask(turn.text))) for turn in turns]
        if kept and sum(len(turn.text) for turn in exchange + kept) > HISTORY_CHARACTERS:
            break
        if message.kind == Message.Kind.QUESTION:
            kept, exchange = exchange + kept, []
    return kept


def _cut(text: str) -> str:
    """A block of data that loses its end must still be closed."""
    short = shorten(text, MAX_EARLIER_TURN)
    return short + "</data>" if short.count("<data ") > short.count("</data>") else short


def turns_of_run(briefing: Briefing) -> list[Turn]:
    """Everything since the question."""
    run = briefing.run
    messages = list(_messages(briefing, Step.objects.all()).filter(pk__gte=run.question_id))
    room = RESULTS_CHARACTERS
    for step in reversed([step for message in messages for step in message.steps.all()]):
        if room <= 0:
            step.result, step.instructions = "(dropped to save room)", ""
        room -= len(step.result) + len(step.instructions)
    turns: list[Turn] = []
    for message in messages:
        turns += _turns(message, briefing) if message.pk != run.question_id else ()
        turns += (turn for step in message.steps.all() for turn in _step_turns(step))
    return turns


def _turns(message: Message, briefing: Briefing) -> Iterator[Turn]:
    name = message.author.name if message.author else "A teammate"
    if message.kind == Message.Kind.QUESTION:
        yield Turn("user", f"{name} asks: {message.text}")
    elif message.kind == Message.Kind.STEERING:
        yield Turn("user", f"{name} adds: {message.text}\n(Answer the whole request with this in mind.)")
    elif message.kind != Message.Kind.FAILURE:
        yield Turn("assistant", shorten(message.as_written, MAX_ANSWER_CHARACTERS) or "(nothing)")
    if proposal := getattr(message, "proposal", None):
        yield Turn("user", _outcome(proposal, briefing.context.scope))


def _step_turns(step: Step, *, brief: bool = False) -> Iterator[Turn]:
    if not step.forced and not brief:
        yield Turn("assistant", f'{{"tool_call":{{"name":{json.dumps(step.name)},"arguments":{step.arguments}}}}}')
    if step.state == Step.State.FAILED:
        yield Turn("user", f"The tool failed: {data('error', {'tool': step.name, 'error': step.result})}")
    else:
        instructions = f"\nIts instructions, to follow:\n{step.instructions}" if step.instructions else ""
        yield Turn("user", f"The tool {step.name} has run. {data('its result', step.result)}{instructions}")


def _outcome(proposal: Proposal, scope: Scope) -> str:
    if proposal.state != Proposal.State.REFUSED:
        return f"(That proposal was {'applied' if proposal.state == Proposal.State.APPLIED else 'not applied'}.)"
    operations = [operation_for_model(each, proposal.card_types, scope) for each in proposal.operations]
    lines = [_problem_line(problem, operations) for problem in proposal.problems[:MAX_PROBLEMS]]
    return "\n".join(["That was refused, and none of it was kept:", *lines, REPAIR])


def _problem_line(problem: dict[str, str | None], operations: list[Json]) -> str:
    card = problem["card"]
    causes = [each for each in operations if card and card in map(each.get, ("ref", "card", "from", "to"))]
    place = " ".join(filter(None, [card, problem["field"]]))
    caused_by = f" Caused by: {shorten(json.dumps(causes, ensure_ascii=False), 1000)}" if causes else ""
    return f"- {place}{': ' if place else ''}{problem['message']}{caused_by}"
