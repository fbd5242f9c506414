"""Decides which of a run's effects are to be performed. Live runs and previews both come through here."""

import heapq
from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import NamedTuple

from graphs.document.graph import Graph
from graphs.engine import runner
from graphs.engine.obstacles import NEEDS_THE_SERVER, names_a_role, obstacle_to
from graphs.engine.runner import Trace
from graphs.language import skipping
from graphs.language.effects import AddRole, Effect, SendsText
from graphs.language.events import COMMAND_USED, Event
from graphs.language.facts import BOT_CAN_CHANGE, SNAPSHOT, Facts


class PlannedEffect(NamedTuple):
    card: str
    # Among its card's effects.
    number: int
    effect: Effect
    # One of `skipping`'s reasons, if it is left out.
    skipped: str


class Plan(NamedTuple):
    trace: Trace
    effects: list[PlannedEffect]
    # It is a command of which one card cannot work, so nothing is done. `effects` then include those after its waits.
    is_refused: bool = False


def plan_run(graph: Graph, event: Event, facts: Facts, triggers: list[str] | None = None) -> Plan:
    trace = runner.run(graph, event, facts, triggers)
    if event.kind == COMMAND_USED:
        everything = [each for part in with_waits(graph, event, trace) for each in _effects_in(part)]
        risky = (each.effect for each in everything if isinstance(each.effect, NEEDS_THE_SERVER))
        if any(obstacle_to(effect, facts[SNAPSHOT]) for effect in risky):
            refused = [each._replace(skipped=skipping.COMMAND_REFUSED) for each in everything]
            return Plan(trace._replace(facts=facts, caused=[]), refused, is_refused=True)
    return _plan(trace)


def plan_after_wait(graph: Graph, wait: str, event: Event, facts: Facts, *, done: Collection[str]) -> Plan:
    return _plan(runner.resume(graph, wait, event, facts, done=done))


def _plan(trace: Trace) -> Plan:
    effects, facts = list(_effects_in(trace)), trace.facts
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
        yield from (PlannedEffect(ran.card, number, effect, ran.skipped) for number, effect in enumerate(ran.effects))


def with_waits(graph: Graph, event: Event, first: Trace, earlier: Collection[str] = ()) -> Iterator[Trace]:
    """This trace, and those that would follow its waits if nothing else happened. `earlier` cards have run."""
    trace, done, waits = first, set(earlier), list[tuple[int, int, str]]()
    seconds = 0
    while True:
        yield trace
        for ran in trace.path:
            done.add(ran.card)
            if ran.pause:
                heapq.heappush(waits, (seconds + ran.pause, len(done), ran.card))
        if not waits:
            return
        seconds, _order, wait = heapq.heappop(waits)
        trace = runner.resume(
            graph, wait, event, trace.facts.at(first.facts.now + timedelta(seconds=seconds)), done=done
        )
