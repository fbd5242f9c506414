"""A card is declared once, in an app's `cards` module. The validator, the runner, the editor's form and the model's
catalogue all read that declaration."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from django.utils.translation import gettext as _

from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.fields import Field, is_blank
from graphs.document.formulas import Call, Formula, Quoted
from graphs.document.graph import Card, Json, Kind
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import ServerField, id_in
from graphs.document.value_fields import EVENTS_MEMBER, ListField
from graphs.document.values import Typed, ValueType, type_of_item
from graphs.language.effects import Effect
from graphs.language.evaluating import evaluate
from graphs.language.events import Event, Situation
from graphs.language.facts import Types
from graphs.language.names import RESERVED
from tomori.core.offers import import_offered
from tomori.core.text import Label
from tomori.servers.permissions import Permission

Boundaries = Mapping[str, Sequence[Any]]


class Assignment(NamedTuple):
    """A card gives the value `name`, which is in this field, what `source` gives. Its type follows from that."""

    field: str
    name: str
    source: Formula
    # "same", or "list" where the value is a list of such items, or "item" where it is one item of such a list.
    shape: str = "same"

    def type_from(self, source: ValueType) -> ValueType:
        return {"same": source, "list": source.as_list, "item": source.item}[self.shape]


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
    # A list field that has a further port for each entry, named by the entry or, if `numbers_ports`, by its place.
    ports_from: ClassVar[str] = ""
    numbers_ports: ClassVar[bool] = False
    # It makes no sense after a trigger that happens in no channel.
    needs_channel: ClassVar[bool] = False
    # Its answer changes only at its boundaries, as a range's does and "every third" does not. Validation can then
    # tell when it contradicts another card.
    exact: ClassVar[bool] = False
    # A run of a graph with such a card is undone at a limit, where others stop there.
    is_all_or_nothing: ClassVar[bool] = False
    # What the bot must be allowed in Discord. Where that is a moderator's permission, so must whoever sets it up.
    needs: ClassVar[Permission] = Permission(0)
    # It can do part of its work without that, so lacking it is only a warning.
    works_without_permission: ClassVar[bool] = False
    # A yes/no field with which it also takes away the roles that it gives.
    takes_roles_if: ClassVar[str] = ""

    def __init__(self, card: Card) -> None:
        self.id, self.values = card.id, card.fields

    @property
    def uses_the_events_channel(self) -> bool:
        return self.needs_channel

    @property
    def uses_the_events_message(self) -> bool:
        return "message" in self.fields and "message" not in self.filled

    @classmethod
    def ports_of(cls, fields: Json) -> tuple[str, ...]:
        """The fields need not be valid."""
        entries = fields.get(cls.ports_from) or []
        entries = entries if isinstance(entries, list) else [entries]
        named = (str(place if cls.numbers_ports else entry) for place, entry in enumerate(entries, 1))
        return (*named, *cls.ports)

    @classmethod
    def cleaned(cls, fields: Json, scope: Scope) -> Json:
        """For cleaning that takes several of its fields into account."""
        return fields

    @cached_property
    def filled(self) -> dict[str, Field[Any]]:
        return {
            name: each for name, each in self.fields.items() if not is_blank(self.values.get(name)) and self.uses(name)
        }

    def uses(self, field: str) -> bool:
        """False for a field that was filled in for another choice in one of its other fields."""
        return True

    @cached_property
    def formulas(self) -> dict[str, list[Formula]]:
        """By field, for those that hold any."""
        return {name: found for name, each in self.filled.items() if (found := each.formulas_in(self.values[name]))}

    @cached_property
    def names_read(self) -> dict[str, list[str]]:
        """By field, the placeholders that it reads."""
        return {name: found for name in self.filled if (found := self.names_in(name))}

    def names_in(self, field: str) -> list[str]:
        return self.fields[field].names_in(self.values[field])

    @cached_property
    def subject(self) -> str:
        """The name of the member whom it is about. Empty if it is about no member."""
        return (self.values.get("who") or EVENTS_MEMBER) if "who" in self.fields else ""

    @property
    def is_about_another(self) -> bool:
        return self.subject not in ("", EVENTS_MEMBER)

    @property
    def is_plain(self) -> bool:
        """Its fields alone say what it does, and to whom."""
        return not (self.formulas or self.is_about_another or self.is_all_or_nothing)

    def computed(self, situation: Situation) -> Self:
        """A copy whose fields read as the results of their formulas. Raises `RunFailed`."""
        if not self.formulas:
            return self
        twin = copy(self)
        for name in self.formulas:
            vars(twin)[name] = _result_of(self.fields[name], self.values[name], situation)
        return twin

    def assignments(self) -> Sequence[Assignment]:
        return ()

    def literals(self) -> Sequence[str]:
        """The plain texts that it holds values against, for a rehearsal to try."""
        return ()

    @property
    def reads_the_clock(self) -> bool:
        """Its answer depends on the date, though it names neither {now} nor {today}."""
        return False

    def check(self, scope: Scope) -> Iterator[Problem]:
        """What is wrong with its fields taken together. Called only when each is sound by itself."""
        return iter(())

    def check_types(self, scope: Scope, types: Types) -> Iterator[Problem]:
        """Called only when its names are known, and each formula gives what its field takes."""
        return iter(())

    def boundaries(self) -> Boundaries:
        """For a card that reads facts: the values to rehearse it with, on both sides of where its answer changes,
        starting with one that it accepts. For level 25 that is {"level": [25, 24, 26]}. samples.py has the traits.
        Those of its formulas are worked out for it."""
        return {}


def _result_of(field: Field[Any], stored: Any, situation: Situation) -> Any:
    if isinstance(field, ListField):
        return [_result_of(field.item, each, situation) for each in stored]
    if (formula := field.formula_in(stored)) is None:
        return field.load(stored)
    result = evaluate(formula, situation)
    if isinstance(formula, Call | Quoted):
        situation.noted(f"={stored}", result)
    if field.result_type not in (None, result.type):
        raise RunFailed(failures.WRONG_TYPE)
    return field.from_result(result)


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
    has_member: ClassVar[bool] = True
    has_message: ClassVar[bool] = False
    # Discord waits for an answer to its event, which can be private.
    is_interaction: ClassVar[bool] = False
    # It has effects of its own, so no card need follow it.
    acts_by_itself: ClassVar[bool] = False
    # Its event is so common that runs which do nothing would bury the rest of the run log.
    is_logged_only_if_it_acts: ClassVar[bool] = False
    # Of those of `supplies` that are not in `example`, or can be empty.
    types: ClassVar[Mapping[str, ValueType]] = {}

    def own_names(self) -> list[str]:
        """The placeholders that this card's fields add to `supplies`. Each holds text."""
        return []

    @cached_property
    def supplied(self) -> dict[str, ValueType]:
        types = {name: self.types.get(name) or type_of_item(self.example[name]) for name in self.supplies}
        return types | dict.fromkeys(self.own_names(), ValueType.TEXT)

    def own_name_problems(self, field: str) -> Iterator[Problem]:
        names = self.own_names()
        if taken := next(
            (name for name in names if names.count(name) > 1 or name in {*self.supplies, *RESERVED}), None
        ):
            message = _("{%(name)s} already stands for something else, and cannot be set. Choose another name.")
            yield Problem("name_taken", message % {"name": taken}, field=field)

    def limited_by(self) -> list[str]:
        """The traits that it asks about, beyond those that its sentence tells."""
        return []

    def captured(self, event: Event) -> dict[str, Any]:
        """Those of its placeholders that come from a message's text, and so are not among the event's values."""
        return {}

    def own_values(self, event: Event) -> dict[str, Typed]:
        """Those of its placeholders that come from its own fields."""
        return {}

    def row_for(self, event: Event) -> int:
        """For a card that is a table: which row this event meets. A rehearsal tells each row that differs."""
        return 0

    def effects(self, situation: Situation) -> list[Effect]:
        return []

    def matches(self, event: Event) -> bool:
        return True

    def traits_for(self, member: Mapping[str, Any]) -> Mapping[str, Any]:
        """For Test: the next event that it would accept about a member with these traits."""
        return {**member, **self.example, **{trait: values[0] for trait, values in self.boundaries().items()}}

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        """Any event of this kind in plain words, such as "A booster reaches level 25". `who` starts the sentence."""
        return f"{who}: {cls.label}"


class Branch(CardType):
    """A card that leaves by one of several ports."""

    category = "condition"

    def answer(self, situation: Situation) -> tuple[str, list[Effect]]:
        """The port, and what follows from taking it."""
        raise NotImplementedError


class Condition(Branch):
    ports = ("yes", "no")

    def holds(self, situation: Situation) -> bool:
        raise NotImplementedError

    def effects(self, situation: Situation) -> list[Effect]:
        """What follows from answering yes."""
        return []

    def answer(self, situation: Situation) -> tuple[str, list[Effect]]:
        return ("yes", self.effects(situation)) if self.holds(situation) else ("no", [])


class Loop(CardType):
    """The cards after its port "each" run once for each item, and then those after "next"."""

    category = "action"
    ports = ("each", "next")
    is_all_or_nothing = True

    def iterations(self, situation: Situation) -> Sequence[dict[str, Typed]]:
        """For each item, the values that those cards can read."""
        raise NotImplementedError


class Action(CardType):
    category = "action"
    # It gives or takes what members compete for, so validation warns if anyone can aim it at anyone.
    changes_standing: ClassVar[bool] = False
    # Each use is worth more, so validation warns if anyone can repeat it for ever.
    adds_up: ClassVar[bool] = False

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


def ports_of(stored: Card) -> tuple[str, ...]:
    card_type = card_types().get(stored.type)
    return card_type.ports_of(stored.fields) if card_type else CardType.ports


def ids_on(stored: Card) -> list[tuple[str, ServerField, int]]:
    """Each role and channel id on a card, with the name and the kind of its field. The card need not be valid."""
    found: list[tuple[str, ServerField, int]] = []
    for name, field in (card_types()[stored.type].fields if stored.type in card_types() else {}).items():
        if not is_blank(value := stored.fields.get(name)):
            field.with_ids_changed(value, lambda kind, each, name=name: found.append((name, kind, id_in(each))))  # type: ignore[misc]
    return [each for each in found if each[2]]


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
        "ports_from": card_type.ports_from,
        "numbers_ports": card_type.numbers_ports,
        "fields": [field.describe() for field in card_type.fields.values()],
        "supplies": {name: str(label) for name, label in supplies.items()},
    }
