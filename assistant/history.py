"""The current conversation as the model reads it, refused attempts included."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from assistant.models import Message, Proposal, Run
from tomori.llm.calls import Turn
from tomori.text import shorten

# About 3,000 tokens. Older questions drop out first, each with all its answers.
HISTORY_CHARACTERS = 12_000
MAX_ANSWER_CHARACTERS = 30_000
MAX_PROBLEMS = 20


def _messages(run: Run) -> QuerySet[Message]:
    return run.conversation.messages.select_related("author", "proposal").defer("reasoning")


def earlier_turns(run: Run) -> list[Turn]:
    kept: list[Turn] = []
    exchange: list[Turn] = []
    for message in _messages(run).filter(pk__lt=run.question_id).reverse().iterator(100):
        exchange[:0] = _turns(message)
        if sum(len(turn.text) for turn in exchange + kept) > HISTORY_CHARACTERS:
            break
        if message.kind == Message.Kind.QUESTION:
            kept, exchange = exchange + kept, []
    return kept


def turns_of_run(run: Run) -> list[Turn]:
    return [turn for message in _messages(run).filter(pk__gt=run.question_id) for turn in _turns(message)]


def _turns(message: Message) -> Iterator[Turn]:
    if message.kind == Message.Kind.QUESTION:
        yield Turn("user", f"{message.author.name if message.author else 'A teammate'} asks: {message.text}")
    elif message.kind != Message.Kind.FAILURE:
        yield Turn("assistant", shorten(message.as_written, MAX_ANSWER_CHARACTERS) or "(nothing)")
    if proposal := getattr(message, "proposal", None):
        yield Turn("user", _outcome(proposal))


def _outcome(proposal: Proposal) -> str:
    if proposal.state != Proposal.State.REFUSED:
        return f"(That proposal was {'applied' if proposal.state == Proposal.State.APPLIED else 'not applied'}.)"
    lines = [_problem_line(problem, proposal) for problem in proposal.problems[:MAX_PROBLEMS]]
    return "\n".join(["That was refused, and none of it was kept:", *lines, "Send the whole corrected answer."])


def _problem_line(problem: dict[str, str | None], proposal: Proposal) -> str:
    card = problem["card"]
    causes = [each for each in proposal.operations if card and card in map(each.get, ("ref", "card", "from", "to"))]
    place = " ".join(filter(None, [card, problem["field"]]))
    caused_by = f" Caused by: {shorten(json.dumps(causes, ensure_ascii=False), 1000)}" if causes else ""
    return f"- {place}{': ' if place else ''}{problem['message']}{caused_by}"
