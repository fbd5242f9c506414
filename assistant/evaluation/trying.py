"""Puts one case's requests to the real assistant, and scores what a person would be offered."""

import time
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, Sum

from assistant import runs
from assistant.changes import active_run
from assistant.conversations import start_conversation
from assistant.evaluation.cases import Case, named_graph
from assistant.evaluation.scoring import difference, keeps_the_rest
from assistant.evaluation.sequences import difference_over
from assistant.evaluation.stage import open_graph
from assistant.models import Conversation, Message, Proposal, Run
from assistant.proposals import apply_proposal
from assistant.reviews import review
from assistant.run_loop import answer
from graphs.document.graph import Graph
from graphs.document.scope import Scope
from graphs.models import SavedGraph
from graphs.runtime.versions import scope_of
from tomori.core.errors import Refused
from tomori.core.text import shorten
from tomori.llm.calls import Endpoint
from tomori.ops.evaluation import make_team


@dataclass
class Result:
    name: str
    group: str
    language: str
    # What the person sees last: a proposal, or a message of the kind "answer", "attempt" or "failure".
    ending: str
    said: str
    tokens: int
    tokens_estimated: bool
    seconds: float
    team_freed: bool
    # Empty when the answer is right.
    fault: str = ""
    # These three are None without a valid proposal, and the last also where the graph began empty.
    valid_at_attempt: int | None = None
    rebuild: bool | None = None
    kept_the_rest: bool | None = None


@transaction.atomic
def try_case(case: Case, endpoint: Endpoint) -> Result:
    """All writes are rolled back, so each case starts afresh and nothing is announced or queued."""
    team = make_team(endpoint)
    saved = open_graph(case, team)
    screen, conversation = named_graph(case.start, scope_of(saved)), start_conversation(team)
    started = time.monotonic()
    for text in case.earlier:
        screen = _applied(_ask(conversation, text, saved, screen), screen)
    run = _ask(conversation, case.ask, saved, screen)
    result = _score(case, run, screen, time.monotonic() - started)
    transaction.set_rollback(True)
    return result


def _ask(conversation: Conversation, text: str, saved: SavedGraph, screen: Graph) -> Run:
    run = runs.start_run(conversation, asker=conversation.team.owner, text=text, saved=saved, screen=screen)
    taken = runs.claim_run(run.pk)
    assert taken
    answer(taken)
    return run


def _applied(run: Run, screen: Graph) -> Graph:
    """The graph on screen, once the person has applied whatever was proposed."""
    if proposal := Proposal.objects.filter(message__question=run.question, state=Proposal.State.OPEN).last():
        run.graph.refresh_from_db(fields=["version"])
        with suppress(Refused):
            return apply_proposal(proposal, screen, based_on=run.graph.version, by=run.asker)
    return screen


def fault_in(case: Case, right: Graph, given: Graph, scope: Scope) -> str:
    return difference_over(case, right, given, scope) if case.events else difference(right, given, scope)


def _score(case: Case, run: Run, screen: Graph, seconds: float) -> Result:
    last = run.question.answers.latest("pk")
    proposal: Proposal | None = getattr(last, "proposal", None)
    is_offered = proposal is not None and proposal.state == Proposal.State.OPEN
    result = Result(
        case.name,
        case.group,
        case.language,
        ending="proposal" if is_offered else last.kind,
        said=last.text,
        tokens=run.team.usage.aggregate(total=Sum(F("input_tokens") + F("output_tokens")))["total"] or 0,
        tokens_estimated=run.team.usage.filter(estimated=True).exists(),
        seconds=round(seconds, 2),
        team_freed=active_run(run.team_id) is None,
    )
    if last.kind == Message.Kind.FAILURE:
        result.fault = last.text
    elif proposal and not is_offered:
        result.fault = f"No attempt was valid: {proposal.problems[0]['message']}"
    elif proposal and case.right:
        _score_proposal(result, case, proposal, run, screen)
    elif proposal:
        result.fault = f"It proposed a change where it had to {'suggest another page' if case.pages else 'ask'}."
    elif case.pages:
        result.fault = "" if last.page in case.pages else f"It suggested {last.page or 'no page'}, not {case.pages[0]}."
    elif case.right or "?" not in last.text:
        result.fault = f"It {'proposed' if case.right else 'asked'} nothing: {shorten(last.text, 200)}"
    return result


def _score_proposal(result: Result, case: Case, proposal: Proposal, run: Run, screen: Graph) -> None:
    seen = review(proposal, screen, run.asker)
    start, right = named_graph(case.start, seen.scope), case.right_graphs(seen.scope)
    faults = [fault_in(case, each, seen.result, seen.scope) for each in right]
    result.fault = faults[0] if all(faults) else ""
    result.valid_at_attempt = 1 + run.question.answers.filter(kind=Message.Kind.ATTEMPT).count()
    result.rebuild = proposal.rebuild
    result.kept_the_rest = keeps_the_rest(start, right[0], seen.result) if start.cards else None
