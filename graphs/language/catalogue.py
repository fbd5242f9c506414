"""A card is declared once, in an app's `cards` module. The validator, the runner, the editor's form and the model's
catalogue all read that declaration."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from graphs.document.fields import Field
from graphs.document.graph import Card, Json, Kind
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.language.effects import Effect
from graphs.language.events import Event, Situation
from tomori.core.offers import import_offered
from tomori.core.text import Label

Boundaries = Mapping[str, Sequence[Any]]


class CardType:
    """An instance is one card of a graph, whose fields read as attributes."""

    type: ClassVar[str]
    label: ClassVar[Label]
    help: ClassVar[Label]
    icon: ClassVar[str]
    kinds: ClassVar[Sequence[Kind]]
    fields: ClassVar[dict[str, Field[Any]]]
    category: ClassVar[str]
    ports: ClassVar[tuple[str, ...]] = ("next",)
    # It makes no sense after a trigger that happens in no channel.
    needs_channel: ClassVar[bool] = False
    # Its answer changes only at its boundaries, as a range's does and "every third" does not. Validation can then
    # tell when it contradicts another card.
    exact: ClassVar[bool] = False

    def __init__(self, card: Card) -> None:
        self.id, self.values = card.id, card.fields

    def check(self, scope: Scope) -> Iterator[Problem]:
        """What is wrong with its fields taken together. Called only when each is sound by itself."""
        return iter(())

    def boundaries(self) -> Boundaries:
        """For a card that reads facts: the values to rehearse it with, on both sides of where its answer changes,
        starting with one that it accepts. For level 25 that is {"level": [25, 24, 26]}. samples.py has the traits."""
        return {}


class Trigger(CardType):
    category = "trigger"
    # The kind of event that it listens for, and the placeholders which that event fills.
    event: ClassVar[str]
    supplies: ClassVar[Mapping[str, Label]] = {}
    # The values of a typical event of this kind, such as {"level": 1}. Made-up events start from them.
    example: ClassVar[Mapping[str, Any]] = {}
    # Those of them that are the same in every such event.
    fixed: ClassVar[Sequence[str]] = ()
    has_channel: ClassVar[bool] = True

    def matches(self, event: Event) -> bool:
        return True

    def traits_for(self, member: Mapping[str, Any]) -> Mapping[str, Any]:
        """For Test: the next event that it would accept about a member with these traits."""
        return {**member, **self.example, **{trait: values[0] for trait, values in self.boundaries().items()}}

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        """Any event of this kind in plain words, such as "A booster reaches level 25". `who` starts the sentence."""
        return f"{who}: {cls.label}"


class Condition(CardType):
    category = "condition"
    ports = ("yes", "no")

    def holds(self, situation: Situation) -> bool:
        raise NotImplementedError

    def effects(self, situation: Situation) -> list[Effect]:
        """What follows from answering yes."""
        return []


class Action(CardType):
    category = "action"

    def changes(self) -> Collection[str]:
        """The traits that later cards find changed."""
        return ()

    def effects(self, situation: Situation) -> list[Effect]:
        raise NotImplementedError


C = TypeVar("C", bound=type[CardType])

_card_types: dict[str, type[CardType]] = {}


def card(
    name: str, *, label: Label, icon: str, help: Label, kinds: Sequence[Kind] = ("reward", "command")
) -> Callable[[C], C]:
    def register(declared: C) -> C:
        declared.type, declared.label, declared.icon, declared.help, declared.kinds = name, label, icon, help, kinds
        attributes = {key: value for base in reversed(declared.__mro__) for key, value in vars(base).items()}
        declared.fields = {key: value for key, value in attributes.items() if isinstance(value, Field)}
        _card_types[name] = declared
        return declared

    return register


def card_types() -> dict[str, type[CardType]]:
    import_offered("cards")
    return _card_types


def card_types_for(kind: Kind) -> list[type[CardType]]:
    """Triggers, then conditions, then actions."""
    order = [Trigger.category, Condition.category, Action.category]
    usable = [each for each in card_types().values() if kind in each.kinds]
    return sorted(usable, key=lambda each: (order.index(each.category), each.type))


def load(stored: Card) -> CardType:
    return card_types()[stored.type](stored)


def describe(card_type: type[CardType]) -> Json:
    supplies = card_type.supplies if issubclass(card_type, Trigger) else {}
    return {
        "type": card_type.type,
        "category": card_type.category,
        "label": str(card_type.label),
        "help": str(card_type.help),
        "icon": card_type.icon,
        "ports": card_type.ports,
        "fields": [field.describe() for field in card_type.fields.values()],
        "supplies": {name: str(label) for name, label in supplies.items()},
    }
