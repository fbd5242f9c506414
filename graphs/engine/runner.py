"""Graph + event + facts → the path taken and the effects wanted. It reads and writes nothing itself, so a preview
cannot disagree with a live run. The graph must be valid."""

from collections.abc import Collection, Iterable
from typing import NamedTuple
from weakref import finalize

from graphs.document.graph import Graph
from graphs.language.catalogue import Action, CardType, Condition, Trigger, load
from graphs.language.effects import Effect, Pause
from graphs.language.events import Event, Situation
from graphs.language.facts import Facts

# A run is one transaction, which other servers wait for. The count starts again after a wait.
MAX_ACTIONS_A_RUN = 150
# For one message, join or command, with every level-up that follows from it. A run with no action counts as one.
MAX_ACTIONS_AN_EVENT = 2000
# XP causes level-ups, which may grant XP. Events further down such a chain than this do not run.
MAX_DEPTH = 5


class CardRun(NamedTuple):
    card: str
    port: str
    effects: tuple[Effect, ...] = ()
    # Why its effects are not to be performed.
    skipped: str = ""
    # For a wait: the seconds until the cards after it run.
    pause: int = 0


class Trace(NamedTuple):
    """A run, as far as its waits."""

    path: list[CardRun]
    # As its effects leave them.
    facts: Facts
    caused: list[Event]
    # It reached its limit, and the cards that were still to come did not run.
    is_cut_off: bool = False


class CompiledGraph:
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


_compiled: dict[int, CompiledGraph] = {}


def compiled(graph: Graph) -> CompiledGraph:
    """Kept for as long as the graph is, since every message is held against the same one."""
    if id(graph) not in _compiled:
        _compiled[id(graph)] = CompiledGraph(graph)
        finalize(graph, _compiled.pop, id(graph), None)
    return _compiled[id(graph)]


def triggered_by(graph: Graph, event: Event) -> list[str]:
    return [trigger.id for trigger in compiled(graph).triggers.get(event.kind, ()) if trigger.matches(event)]


def run(graph: Graph, event: Event, facts: Facts, triggers: list[str] | None = None) -> Trace:
    """A port's links run in order, each to its end before the next. A card runs once. A path stops at a wait."""
    return _follow(graph, triggers or triggered_by(graph, event), event, facts, done=())


def resume(graph: Graph, wait: str, event: Event, facts: Facts, *, done: Collection[str]) -> Trace:
    """Go on after a wait. `done` are the cards that have run for this event."""
    return _follow(graph, [link.to for link in graph.links_from[wait]], event, facts, done)


def _follow(graph: Graph, starts: Iterable[str], event: Event, facts: Facts, done: Collection[str]) -> Trace:
    ready, path, waiting = compiled(graph), dict[str, CardRun](), list(starts)[::-1]
    actions, caused = 0, list[Event]()
    while waiting:
        if (card_id := waiting.pop()) in path or card_id in done:
            continue
        if actions >= MAX_ACTIONS_A_RUN:
            return Trace(list(path.values()), facts, caused, is_cut_off=True)
        ran = path[card_id] = _run_card(ready.cards[card_id], Situation(event, facts))
        actions += bool(ran.effects)
        for effect in () if ran.skipped else ran.effects:
            before = Situation(event, facts)
            caused += effect.causes(before)
            facts = effect.apply(before)
        if not ran.pause:
            waiting += ready.following.get((card_id, ran.port), ())
    return Trace(list(path.values()), facts, caused)


def _run_card(card: CardType, situation: Situation) -> CardRun:
    if isinstance(card, Condition):
        holds = card.holds(situation)
        return CardRun(card.id, "yes", tuple(card.effects(situation))) if holds else CardRun(card.id, "no")
    effects = tuple(card.effects(situation)) if isinstance(card, Action) else ()
    skipped = next(filter(None, (effect.why_skipped(situation) for effect in effects)), "")
    return CardRun(card.id, "next", effects, skipped, sum(each.seconds for each in effects if isinstance(each, Pause)))
