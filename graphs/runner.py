"""Graph + event + facts → the path taken and the effects wanted. It reads and writes nothing, so a preview cannot
disagree with a live run. The graph must be valid."""

from dataclasses import dataclass

from graphs.catalogue import Action, CardType, Condition, Trigger, card_types, load
from graphs.document import Graph
from graphs.effects import Effect
from graphs.events import Event, Facts, Situation


@dataclass(frozen=True)
class Step:
    card: str
    port: str
    effects: tuple[Effect, ...] = ()


def triggered_by(graph: Graph, event: Event) -> list[str]:
    types = card_types()
    triggers = (load(card) for card in graph.cards if getattr(types[card.type], "event", None) == event.kind)
    return [trigger.id for trigger in triggers if isinstance(trigger, Trigger) and trigger.matches(event)]


def run(graph: Graph, event: Event, facts: Facts) -> list[Step]:
    """A port's links run in order, each to its end before the next. A card runs once."""
    situation, steps = Situation(event, facts), dict[str, Step]()
    waiting = triggered_by(graph, event)[::-1]
    while waiting:
        if (card_id := waiting.pop()) not in steps:
            step = steps[card_id] = _step(load(graph.by_id[card_id]), situation)
            waiting.extend(link.to for link in reversed(graph.links_from[card_id]) if link.port == step.port)
    return list(steps.values())


def _step(card: CardType, situation: Situation) -> Step:
    if isinstance(card, Condition):
        return Step(card.id, "yes" if card.holds(situation) else "no")
    return Step(card.id, "next", tuple(card.effects(situation)) if isinstance(card, Action) else ())
