"""Graph + event + facts → the path taken and the effects wanted. It reads and writes nothing, so a preview cannot
disagree with a live run. The graph must be valid."""

import heapq
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from weakref import finalize

from graphs.catalogue import Action, CardType, Condition, Trigger, load
from graphs.document import Graph
from graphs.effects import Effect, Pause
from graphs.events import Event, Facts, Situation


@dataclass(frozen=True)
class Step:
    card: str
    port: str
    effects: tuple[Effect, ...] = ()
    # In a preview: how long after the event this happens.
    after_seconds: int = 0

    @property
    def pause(self) -> int:
        return sum(effect.seconds for effect in self.effects if isinstance(effect, Pause))


class Loaded:
    """A graph's cards, ready to run."""

    def __init__(self, graph: Graph) -> None:
        self.cards = {card.id: load(card) for card in graph.cards}
        self.triggers: dict[str, list[Trigger]] = {}
        for card in self.cards.values():
            if isinstance(card, Trigger):
                self.triggers.setdefault(card.event, []).append(card)


_loaded: dict[int, Loaded] = {}


def loaded(graph: Graph) -> Loaded:
    """Kept for as long as the graph is, since every message is held against the same one."""
    if id(graph) not in _loaded:
        _loaded[id(graph)] = Loaded(graph)
        finalize(graph, _loaded.pop, id(graph), None)
    return _loaded[id(graph)]


def triggered_by(graph: Graph, event: Event) -> list[str]:
    return [trigger.id for trigger in loaded(graph).triggers.get(event.kind, ()) if trigger.matches(event)]


def run(graph: Graph, event: Event, facts: Facts) -> list[Step]:
    """A port's links run in order, each to its end before the next. A card runs once. A path stops at a wait."""
    return _follow(graph, triggered_by(graph, event), Situation(event, facts), done=())


def resume(graph: Graph, wait: str, event: Event, facts: Facts, *, done: Collection[str]) -> list[Step]:
    """Go on after a wait. `done` are the cards that have run for this event."""
    return _follow(graph, [link.to for link in graph.links_from[wait]], Situation(event, facts), done)


def preview(graph: Graph, event: Event, facts: Facts) -> list[Step]:
    """The whole run with its waits skipped, supposing that only the clock moves meanwhile."""
    steps = run(graph, event, facts)
    done = {step.card for step in steps}
    waits = sorted((step.pause, order, step.card) for order, step in enumerate(steps) if step.pause)
    while waits:
        seconds, _order, wait = heapq.heappop(waits)
        later = replace(facts, now=facts.now + timedelta(seconds=seconds))
        for step in resume(graph, wait, event, later, done=done):
            done.add(step.card)
            steps.append(replace(step, after_seconds=seconds))
            if step.pause:
                heapq.heappush(waits, (seconds + step.pause, len(steps), step.card))
    return steps


def _follow(graph: Graph, starts: Iterable[str], situation: Situation, done: Collection[str]) -> list[Step]:
    cards, steps, waiting = loaded(graph).cards, dict[str, Step](), list(starts)[::-1]
    while waiting:
        if (card_id := waiting.pop()) not in steps and card_id not in done:
            step = steps[card_id] = _step(cards[card_id], situation)
            if not step.pause:
                waiting.extend(link.to for link in reversed(graph.links_from[card_id]) if link.port == step.port)
    return list(steps.values())


def _step(card: CardType, situation: Situation) -> Step:
    if isinstance(card, Condition):
        return Step(card.id, "yes", tuple(card.effects(situation))) if card.holds(situation) else Step(card.id, "no")
    return Step(card.id, "next", tuple(card.effects(situation)) if isinstance(card, Action) else ())
