"""Finds the made-up events on which two graphs could differ, and runs each through both.

It starts at the boundaries of the triggers that lead to a change. Each event that takes a new way is then varied, one
trait at a time, at the boundaries of the conditions that it met.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from graphs.document.graph import Graph
from graphs.document.scope import Scope
from graphs.engine import runner
from graphs.engine.diff import compare
from graphs.engine.preview import ExpectedEffect, Preview
from graphs.language.catalogue import CardType, Condition, Trigger
from graphs.language.events import Situation
from graphs.language.samples import Sample

# In cards run. The number of ways through a graph can double with each condition.
BUDGET = 7000
BUDGET_PER_CARD = 50
COST_OF_AN_EVENT = 15
FARTHEST_MATCH = 100


@dataclass(frozen=True)
class Comparison:
    """One event through both graphs. `cards` are the triggers and conditions that it met on the way to a change."""

    sample: Sample
    way: tuple[Any, ...]
    cards: list[CardType]
    before: list[ExpectedEffect]
    after: list[ExpectedEffect]

    @property
    def asked(self) -> list[str]:
        return [trait for card in self.cards if isinstance(card, Condition) for trait in card.boundaries()]


def first_sample(trigger: Trigger, scope: Scope) -> Sample:
    """An event that this trigger accepts."""
    accepted = {trait: values[0] for trait, values in trigger.boundaries().items()}
    return Sample(
        trigger.event, {**{name: f"‹{name}›" for name in scope.variables}, **trigger.example, **accepted}, scope.curve
    )


def preview_of(graph: Graph, situation: Situation, scope: Scope) -> Preview:
    return Preview(graph, situation.event, situation.facts, graph if scope.kind == "reward" else scope.rewards)


class Exploration:
    """Both graphs must be able to run."""

    def __init__(self, before: Graph, after: Graph, scope: Scope) -> None:
        self.graphs, self.scope = (before, after), scope
        self.relevant = _around_changes(before, after)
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
            way = tuple(tuple((step.card, step.port) for step in path) for path in paths)
            deciding: list[CardType] = [card for card in met if isinstance(card, Trigger | Condition)]
            self.comparisons[key] = Comparison(sample, way, deciding, previews[0].effects, previews[1].effects)
            listening = sum(len(each.triggers.get(sample.kind, ())) for each in loaded)
            self.spent += (
                COST_OF_AN_EVENT + sum(len(run.path) for each in previews for run in each.runs) + listening // 4
            )
        return self.comparisons[key]

    def variations(self, comparison: Comparison) -> Iterator[tuple[str, Sample]]:
        """The same event with one trait changed, starting with what the last condition asked."""
        triggers = [card for card in comparison.cards if isinstance(card, Trigger)]
        fixed = {trait for trigger in triggers for trait in trigger.fixed}
        offered = (
            (trait, value)
            for card in comparison.cards[::-1]
            for trait, values in card.boundaries().items()
            for value in values
        )
        for trait, value in dict.fromkeys(offered):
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
        if trigger.exact or type(value) is not int or trait not in trigger.boundaries():
            return
        event = sample.situation(self.scope).event
        for numbers in (range(value, value + FARTHEST_MATCH), range(value, max(0, value - FARTHEST_MATCH), -1)):
            for number in numbers:
                self.spent += 1
                if trigger.matches(replace(event, values={**event.values, trait: number})):
                    yield sample.but({trait: number})
                    break


def _around_changes(before: Graph, after: Graph) -> set[str]:
    """The changed cards, those after them, and all that lead to either."""
    diff = compare(before, after)
    changed = {card.id for card in (*diff.added, *diff.removed, *diff.reordered, *(new for _old, new in diff.changed))}
    changed |= {link.to for link in (*diff.added_links, *diff.removed_links)}
    affected = {each for graph in (before, after) for each in graph.reached_from(changed & graph.by_id.keys())}
    return {each for graph in (before, after) for each in graph.leading_to(affected & graph.by_id.keys())}
