"""Graph + event + facts → the path taken and the effects wanted. It reads and writes nothing, so a preview cannot
disagree with a live run. The graph must be valid."""

import heapq
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple
from weakref import finalize

from graphs.catalogue import Action, CardType, Condition, Trigger, load
from graphs.document import Graph
from graphs.effects import Effect, Pause
from graphs.events import Event, Facts, Situation

# A run is one transaction, which other servers wait for. The count starts again after a wait.
MAX_ACTIONS_A_RUN = 150


class Step(NamedTuple):
    card: str
    port: str
    effects: tuple[Effect, ...] = ()
    # In a preview: how long after the event this happens.
    after_seconds: int = 0
    # For a wait: the seconds until the cards after it run.
    pause: int = 0
    # The run reached its limit here, and the cards that were still to come did not run.
    is_cut_off: bool = False


class Loaded:
    """A graph's cards, ready to run."""

    def __init__(self, graph: Graph) -> None:
        self.cards = {card.id: load(card) for card in graph.cards}
        self.triggers: dict[str, list[Trigger]] = {}
        for card in self.cards.values():
            if isinstance(card, Trigger):
                self.triggers.setdefault(card.event, []).append(card)
        # By card and port, the last to run first: the order in which they go on the stack.
        self.following: dict[tuple[str, str], list[str]] = {}
        for link in reversed(graph.links):
            self.following.setdefault((link.source, link.port), []).append(link.to)


_loaded: dict[int, Loaded] = {}


def loaded(graph: Graph) -> Loaded:
    """Kept for as long as the graph is, since every message is held against the same one."""
    if id(graph) not in _loaded:
        _loaded[id(graph)] = Loaded(graph)
        finalize(graph, _loaded.pop, id(graph), None)
    return _loaded[id(graph)]


def triggered_by(graph: Graph, event: Event) -> list[str]:
    return [trigger.id for trigger in loaded(graph).triggers.get(event.kind, ()) if trigger.matches(event)]


def run(graph: Graph, event: Event, facts: Facts, triggers: list[str] | None = None) -> list[Step]:
    """A port's links run in order, each to its end before the next. A card runs once. A path stops at a wait."""
    return _follow(graph, triggers or triggered_by(graph, event), Situation(event, facts), done=())


def resume(graph: Graph, wait: str, event: Event, facts: Facts, *, done: Collection[str]) -> list[Step]:
    """Go on after a wait. `done` are the cards that have run for this event."""
    return _follow(graph, [link.to for link in graph.links_from[wait]], Situation(event, facts), done)


def preview(graph: Graph, event: Event, facts: Facts) -> list[Step]:
    """The whole run with its waits skipped, supposing that only the clock moves meanwhile."""
    return with_waits(graph, run(graph, event, facts), event, facts)


def with_waits(graph: Graph, first_steps: list[Step], event: Event, facts: Facts) -> list[Step]:
    """These steps, and those that would follow their waits."""
    steps = list(first_steps)
    done = {step.card for step in steps}
    waits = sorted((step.pause, order, step.card) for order, step in enumerate(steps) if step.pause)
    while waits:
        seconds, _order, wait = heapq.heappop(waits)
        later = replace(facts, now=facts.now + timedelta(seconds=seconds))
        for step in resume(graph, wait, event, later, done=done):
            done.add(step.card)
            steps.append(step._replace(after_seconds=seconds))
            if step.pause:
                heapq.heappush(waits, (seconds + step.pause, len(steps), step.card))
    return steps


def _follow(graph: Graph, starts: Iterable[str], situation: Situation, done: Collection[str]) -> list[Step]:
    ready, steps, waiting = loaded(graph), dict[str, Step](), list(starts)[::-1]
    actions = 0
    while waiting:
        if (card_id := waiting.pop()) not in steps and card_id not in done:
            if actions >= MAX_ACTIONS_A_RUN:
                *earlier, last = steps.values()
                return [*earlier, last._replace(is_cut_off=True)]
            step = steps[card_id] = _step(ready.cards[card_id], situation)
            actions += bool(step.effects)
            if not step.pause:
                waiting += ready.following.get((card_id, step.port), ())
    return list(steps.values())


def _step(card: CardType, situation: Situation) -> Step:
    if isinstance(card, Condition):
        return Step(card.id, "yes", tuple(card.effects(situation))) if card.holds(situation) else Step(card.id, "no")
    effects = tuple(card.effects(situation)) if isinstance(card, Action) else ()
    return Step(card.id, "next", effects, pause=sum(each.seconds for each in effects if isinstance(each, Pause)))
