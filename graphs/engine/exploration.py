"""Finds the made-up events on which two graphs could differ, and runs each through both.

It starts at the boundaries of the triggers that lead to a change. Each event that takes a new way is then varied, one
trait at a time, at the boundaries of the conditions that it met, and where its formulas change their answers.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from graphs.cards.interactions import Pressed
from graphs.document.graph import Graph
from graphs.document.scope import Scope
from graphs.engine import runner
from graphs.engine.diff import compare
from graphs.engine.inference import types_in_scope
from graphs.engine.preview import ExpectedEffect, Preview
from graphs.engine.probing import values_to_try
from graphs.engine.traits import Traits
from graphs.language.catalogue import Branch, CardType, Loop, Trigger
from graphs.language.events import COMMAND_USED, Situation
from graphs.language.samples import TEXT, TIME, Sample, example_options

# In cards run. The number of ways through a graph can double with each condition.
BUDGET = 7000
BUDGET_PER_CARD = 50
COST_OF_AN_EVENT = 15
FARTHEST_MATCH = 100


@dataclass(frozen=True)
class Comparison:
    """One event through both graphs. `cards` are those that chose its way to a change, or that worked out a value."""

    sample: Sample
    way: tuple[Any, ...]
    cards: list[CardType]
    before: list[ExpectedEffect]
    after: list[ExpectedEffect]
    # The traits that those cards read.
    asked: list[str]
    gaps: Mapping[Any, float]


def first_sample(trigger: Trigger, scope: Scope) -> Sample:
    """An event that this trigger accepts."""
    accepted = {trait: values[0] for trait, values in trigger.boundaries().items()}
    options = example_options(scope) if trigger.event == COMMAND_USED else {}
    return Sample(trigger.event, {**options, **trigger.example, **accepted}, scope.curve)


def traits_in(scope: Scope, *graphs: Graph) -> Traits:
    cards = [list(runner.compiled(graph).cards.values()) for graph in graphs]
    types = {name: each for some in cards for name, each in types_in_scope(some, scope).items()}
    return Traits([card for some in cards for card in some], types, scope)


def preview_of(graph: Graph, situation: Situation, scope: Scope) -> Preview:
    return Preview(graph, situation.event, situation.facts, scope.level_graphs(graph))


class Exploration:
    """Both graphs must be able to run."""

    def __init__(self, before: Graph, after: Graph, scope: Scope) -> None:
        self.graphs, self.scope = (before, after), scope
        self.traits = traits_in(scope, before, after)
        self.relevant = around_changes(before, after)
        self.comparisons: dict[Any, Comparison] = {}
        self.budget = BUDGET + BUDGET_PER_CARD * max(len(before.cards), len(after.cards))
        self.spent = 0
        self.capped = False

    def ways(self) -> Iterator[Comparison]:
        """One comparison for each distinct way through the two graphs, the simplest first."""
        waiting, seen = deque([self.starts()]), set()
        while waiting:
            for sample in waiting.popleft():
                if self.spent > self.budget:
                    self.capped = True
                    return
                if (comparison := self.compare_on(sample)).way not in seen:
                    seen.add(comparison.way)
                    waiting.append(varied for _trait, varied in self.variations(comparison))
                    yield comparison

    def neighbours(self, comparison: Comparison) -> Iterator[tuple[str, Comparison]]:
        """The events that differ from this one in one trait, with that trait. They may go a little over budget."""
        for trait, sample in self.variations(comparison):
            if self.spent > 1.25 * self.budget:
                return
            yield trait, self.compare_on(sample)

    def starts(self) -> Iterator[Sample]:
        triggers = [
            card
            for graph in self.graphs
            for card in runner.compiled(graph).cards.values()
            if isinstance(card, Trigger) and card.id in self.relevant
        ]
        return (first_sample(trigger, self.scope) for trigger in triggers)

    def compare_on(self, sample: Sample) -> Comparison:
        key = (sample.kind, frozenset(sample.traits.items()))
        self.spent += 1
        if key not in self.comparisons:
            situation = sample.situation(self.scope)
            previews = [preview_of(graph, situation, self.scope) for graph in self.graphs]
            paths = [[ran for ran in each.path if ran.card in self.relevant] for each in previews]
            loaded = [runner.compiled(graph) for graph in self.graphs]
            met = [each.cards[step.card] for each, path in zip(loaded, paths, strict=True) for step in path]
            before, after = previews[0].effects, previews[1].effects
            way = (
                *(tuple((step.card, step.port, not step.effects) for step in path) for path in paths),
                before == after or tuple(card.row_for(situation.event) for card in met if isinstance(card, Trigger)),
            )
            ran = (each.cards[step.card] for each, one in zip(loaded, previews, strict=True) for step in one.path)
            unsure = (card for each in loaded for card in each.triggers.get(sample.kind, ()) if card.formulas)
            deciding = (card for card in met if isinstance(card, Trigger | Branch | Loop))
            listening = [card for each in loaded for card in each.triggers.get(sample.kind, ())]
            gates = (card for card in listening if isinstance(card, Pressed) and card.name == sample[TEXT])
            cards = list(dict.fromkeys([*(card for card in (*unsure, *ran) if not card.is_plain), *gates, *deciding]))
            gaps = {(side, key): gap for side, each in enumerate(previews) for key, gap in each.gaps.items()}
            self.comparisons[key] = Comparison(sample, way, cards, before, after, self._asked(cards, sample), gaps)
            self.spent += (
                COST_OF_AN_EVENT + sum(len(run.path) for each in previews for run in each.runs) + len(listening) // 4
            )
        return self.comparisons[key]

    def _asked(self, cards: list[CardType], sample: Sample) -> list[str]:
        deciding = (card for card in cards if isinstance(card, Branch | Loop))
        named = (trait for card in cards for trait in self.traits.named_by(card))
        told = (trait for trait in named if trait != TIME or TIME in sample.traits)
        limits = (trait for card in cards if isinstance(card, Trigger) for trait in card.limited_by())
        return [*told, *limits, *(trait for card in deciding for trait in self.traits.boundaries(card))]

    def _offered(self, comparison: Comparison) -> Iterator[tuple[str, Any]]:
        cards, sample = comparison.cards[::-1], comparison.sample
        for card in cards:
            yield from ((trait, value) for trait, values in self.traits.boundaries(card).items() for value in values)
        for trait, value_type in {
            key: each for card in cards for key, each in self.traits.named_by(card).items()
        }.items():

            def gaps(value: Any, trait: str = trait) -> Mapping[Any, float]:
                return self.compare_on(sample.but({trait: value})).gaps if self.spent <= self.budget else {}

            yield from ((trait, value) for value in values_to_try(trait, value_type, sample, cards, self.scope, gaps))

    def variations(self, comparison: Comparison) -> Iterator[tuple[str, Sample]]:
        """The same event with one trait changed, starting with what the last condition asked."""
        triggers = [card for card in comparison.cards if isinstance(card, Trigger)]
        fixed = {trait for trigger in triggers for trait in trigger.fixed}
        for trait, value in dict.fromkeys(self._offered(comparison)):
            if (
                trait not in fixed
                and value != comparison.sample[trait]
                and (varied := comparison.sample.but({trait: value})).is_possible
            ):
                yield trait, varied
                for trigger in triggers:
                    yield from ((trait, each) for each in self.nearest_accepted(trigger, varied, trait))

    def nearest_accepted(self, trigger: Trigger, sample: Sample, trait: str) -> Iterator[Sample]:
        """ "Every 5th level" and "levels 11 to 19" meet at 15, which is a boundary of neither."""
        value = sample[trait]
        if trigger.exact or trigger.formulas or type(value) is not int or trait not in trigger.boundaries():
            return
        event = sample.situation(self.scope).event
        for numbers in (range(value, value + FARTHEST_MATCH), range(value, max(0, value - FARTHEST_MATCH), -1)):
            for number in numbers:
                self.spent += 1
                if trigger.matches(replace(event, values={**event.values, trait: number})):
                    yield sample.but({trait: number})
                    break


def around_changes(before: Graph, after: Graph) -> set[str]:
    """The changed cards, those after them, and all that lead to either."""
    diff = compare(before, after)
    changed = {card.id for card in (*diff.added, *diff.removed, *diff.reordered, *(new for _old, new in diff.changed))}
    changed |= {link.to for link in (*diff.added_links, *diff.removed_links)}
    affected = {each for graph in (before, after) for each in graph.reached_from(changed & graph.by_id.keys())}
    return {each for graph in (before, after) for each in graph.leading_to(affected & graph.by_id.keys())}
