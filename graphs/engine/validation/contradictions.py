"""Conditions that can never both hold. The cards themselves are asked, at every boundary that either has."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from django.utils.translation import gettext as _

from graphs.cards.actions import GiveRole, Wait
from graphs.document.graph import Graph
from graphs.document.problems import Problem, warning
from graphs.document.scope import Scope
from graphs.engine import runner
from graphs.engine.narration import card_in_words, port_in_words
from graphs.language.catalogue import Action, CardType, Condition, Trigger
from graphs.language.samples import HAS_ROLE, Sample

# A card, and the port by which every way to here left it.
Answered = tuple[CardType, str]
Known = dict[str, tuple[Answered, ...]]

# Of the answers about one trait, only the latest are kept, so that a long chain stays quick.
REMEMBERED = 6


def contradictions(graph: Graph, scope: Scope) -> Iterator[Problem]:
    """Every card of the graph must be able to run."""
    cards, known_at = runner.compiled(graph).cards, dict[str, Known]()
    scratch = {each.name for card in cards.values() for each in card.assignments()}
    for card_id in graph.in_order or ():
        card = cards[card_id]
        # A member can change during a wait.
        known = {} if isinstance(card, Wait) else known_at.pop(card_id, {})
        traits = list(card.boundaries().keys() - scratch) if card.exact and card.is_plain else []
        if _gives_a_held_role(card, known, graph):
            message = _(
                "Only members who already have this role get here. Check for something else, or link “no” here."
            )
            yield warning("already_held", message, card_id)
        for port in dict.fromkeys(link.port for link in graph.links_from[card_id]):
            onward = known
            if len(traits) == 1:
                earlier = known.get(traits[0], ())
                if earlier and not _possible((*earlier, (card, port)), traits[0], scope):
                    if not _may_have_changed(traits[0], earlier[0][0], card, graph):
                        yield _never(card_id, port, earlier, graph, scope)
                    earlier = ()
                onward = known | {traits[0]: (*earlier[-REMEMBERED:], (card, port))}
            for target in (link.to for link in graph.links_from[card_id] if link.port == port):
                known_at[target] = _common(known_at[target], onward) if target in known_at else onward


def _gives_a_held_role(card: CardType, known: Known, graph: Graph) -> bool:
    """Giving a timed role again extends it, so that is left out."""
    if not (isinstance(card, GiveRole) and card.is_plain and not card.duration):
        return False
    trait = f"{HAS_ROLE}{card.role}"
    return any(
        port == "yes" and not _may_have_changed(trait, asked, card, graph) for asked, port in known.get(trait, ())
    )


def _may_have_changed(trait: str, first: CardType, last: CardType, graph: Graph) -> bool:
    """Whether an action can change it between these two cards. A trigger's own value never changes."""
    cards, between = runner.compiled(graph).cards, graph.reached_from([first.id]) - graph.reached_from([last.id])
    actions = (card for card_id in between if isinstance(card := cards[card_id], Action))
    return not isinstance(first, Trigger) and any(trait in action.changes() for action in actions)


def _common(one: Known, other: Known) -> Known:
    return {trait: tuple(each for each in one[trait] if each in other[trait]) for trait in one.keys() & other.keys()}


def _possible(answers: tuple[Answered, ...], trait: str, scope: Scope) -> bool:
    if (option := scope.command.options.get(trait)) and option.type not in ("text", "integer", "number"):
        return True
    values: list[Any] = list(dict.fromkeys(value for card, _port in answers for value in card.boundaries()[trait]))
    if trait in scope.variables:
        # An option can be a fraction.
        numbers = sorted(value for value in values if isinstance(value, int | float))
        values += [(low + high) / 2 for low, high in pairwise(numbers)]
    kind = next((card.event for card, _port in answers if isinstance(card, Trigger)), "")
    return any(_gives(answers, Sample(kind, {trait: value}, scope.curve), scope) for value in values)


def _gives(answers: tuple[Answered, ...], sample: Sample, scope: Scope) -> bool:
    situation = sample.situation(scope)
    return all(
        card.matches(situation.event)
        if isinstance(card, Trigger)
        else isinstance(card, Condition) and card.holds(situation) == (port == "yes")
        for card, port in answers
    )


def _never(card_id: str, port: str, earlier: tuple[Answered, ...], graph: Graph, scope: Scope) -> Problem:
    names = ", ".join(f"“{card_in_words(graph.by_id[card.id], scope)}” ({card.id})" for card, _port in earlier)
    message = _("After %(cards)s this is never “%(answer)s”, so that side never runs. Change one of them.")
    return warning("contradiction", message % {"cards": names, "answer": port_in_words(port)}, card_id)
