"""Decides which of a run's effects are to be performed. Live runs and previews both come through here."""

import heapq
import itertools
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from graphs.document.graph import Graph
from graphs.engine import runner
from graphs.engine.obstacles import NEEDS_THE_SERVER, names_a_role, obstacle_to
from graphs.engine.runner import CardRun, Progress, Trace
from graphs.engine.shadow import WRITES_TO_DISCORD, is_direct_answer, unpaid_passages
from graphs.language import skipping
from graphs.language.effects import AddRole, Effect, MarkPassed
from graphs.language.events import INTERACTIONS, Event, Iteration
from graphs.language.facts import BOT_CAN_CHANGE, SNAPSHOT, Facts
from graphs.language.message_effects import SendsText

# Of a run that failed, this many of the effects before the failure are listed.
MAX_UNDONE_LISTED = 20
# A loop can begin hundreds of waits. The first few show whether the cards after them can work.
MAX_WAITS_LOOKED_PAST = 20


class PlannedEffect(NamedTuple):
    ran: CardRun
    # Among its card's effects.
    number: int
    effect: Effect
    # One of `skipping`'s reasons, if it is left out.
    skipped: str


class Plan(NamedTuple):
    trace: Trace
    effects: list[PlannedEffect]
    # Nothing is done: the run failed, or it answers a command or a press and one card cannot work. Then `effects`
    # include those after its waits.
    is_refused: bool = False
    # It was refused only because of shadow mode, which is no failure.
    is_withheld: bool = False
    # The "once" cards whose whole reward shadow mode withholds.
    unpaid: frozenset[str] = frozenset()

    @property
    def waits(self) -> list[CardRun]:
        return [] if self.is_refused else [ran for ran in self.trace.path if ran.pause]


def plan_run(
    graph: Graph, event: Event, facts: Facts, triggers: list[str] | None = None, *, in_shadow: bool = False
) -> Plan:
    trace = runner.run(graph, event, facts, triggers)
    if event.kind not in INTERACTIONS or trace.has_failed:
        return _plan_in_shadow(graph, event, trace, Progress()) if in_shadow else _plan(trace)
    everything = _effects_past_waits(graph, event, trace, Progress())
    risky = (each.effect for each in everything if isinstance(each.effect, NEEDS_THE_SERVER))
    if any(obstacle_to(effect, facts[SNAPSHOT]) for effect in risky):
        return _refused(trace, facts, everything, skipping.COMMAND_REFUSED)
    # Its reply could claim what was withheld, and a shop would take the price of a role that never comes.
    if in_shadow and _needs_the_outbox(everything, trace, event):
        return _refused(trace, facts, everything, skipping.SHADOW)._replace(is_withheld=True)
    return _plan(trace)


def plan_after_wait(
    graph: Graph,
    wait: str,
    iteration: Iteration,
    event: Event,
    facts: Facts,
    progress: Progress,
    *,
    in_shadow: bool = False,
) -> Plan:
    trace = runner.resume(graph, wait, iteration, event, facts, progress)
    return _plan_in_shadow(graph, event, trace, progress) if in_shadow else _plan(trace)


def _effects_past_waits(graph: Graph, event: Event, trace: Trace, progress: Progress) -> list[PlannedEffect]:
    parts = with_waits(graph, event, trace, progress)
    if runner.compiled(graph).is_all_or_nothing:
        parts = itertools.islice(parts, 1 + MAX_WAITS_LOOKED_PAST)
    return [each for part in parts if not part.has_failed for each in _effects_in(part)]


def _refused(trace: Trace, facts: Facts, effects: list[PlannedEffect], reason: str) -> Plan:
    refused = [each._replace(skipped=reason) for each in effects]
    return Plan(trace._replace(facts=facts, caused=[]), refused, is_refused=True)


def _needs_the_outbox(effects: list[PlannedEffect], first: Trace, event: Event) -> bool:
    at_once = {ran.step for ran in first.path}
    writes = (each for each in effects if isinstance(each.effect, WRITES_TO_DISCORD) and not each.skipped)
    return any(each.ran.step not in at_once or not is_direct_answer(each.effect, event) for each in writes)


def _plan_in_shadow(graph: Graph, event: Event, trace: Trace, progress: Progress) -> Plan:
    plan = _plan(trace)
    if not any(isinstance(each.effect, MarkPassed) for each in plan.effects):
        return plan
    effects = [(each.ran.card, each.effect) for each in _effects_past_waits(graph, event, trace, progress)]
    return plan._replace(unpaid=unpaid_passages(graph, effects))


def _plan(trace: Trace) -> Plan:
    effects, facts = list(_effects_in(trace)), trace.facts
    if trace.has_failed:
        undone = [each._replace(skipped=skipping.UNDONE) for each in effects[:-1][:MAX_UNDONE_LISTED]]
        return Plan(trace, [*undone, effects[-1]._replace(skipped=skipping.FAILED)], is_refused=True)
    given = (each.effect.role for each in effects if isinstance(each.effect, AddRole))
    not_given = {role for role in given if not facts[BOT_CAN_CHANGE.of(role)]}

    def reason(planned: PlannedEffect) -> str:
        if isinstance(planned.effect, SendsText) and planned.effect.is_empty:
            return skipping.EMPTY
        if not_given and names_a_role(planned.effect, not_given, facts[SNAPSHOT]):
            return skipping.FALSE_CLAIM
        return planned.skipped

    return Plan(trace, [each._replace(skipped=reason(each)) for each in effects])


def _effects_in(trace: Trace) -> Iterator[PlannedEffect]:
    for ran in trace.path:
        numbered = enumerate(ran.effects)
        yield from (PlannedEffect(ran, number, each, ran.skipped) for number, each in numbered if not each.is_scratch)


def with_waits(graph: Graph, event: Event, first: Trace, progress: Progress) -> Iterator[Trace]:
    """This trace, and those that would follow its waits if nothing else happened."""
    trace, waits, order = first, list[tuple[int, int, CardRun]](), itertools.count()
    seconds = 0
    while True:
        yield trace
        progress = progress.after(trace)
        for ran in () if trace.has_failed else trace.path:
            if ran.pause:
                heapq.heappush(waits, (seconds + ran.pause, next(order), ran))
        if not waits:
            return
        seconds, _order, wait = heapq.heappop(waits)
        later = trace.facts.at(first.facts.now + timedelta(seconds=seconds))
        trace = runner.resume(graph, wait.card, wait.iteration, event, later, progress)
