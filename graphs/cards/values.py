"""Cards that change values."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document import failures
from graphs.document.durations import DurationField
from graphs.document.failures import RunFailed
from graphs.document.fields import BooleanField, ChoiceField
from graphs.document.formulas import Name
from graphs.document.problems import Problem, warning
from graphs.document.scope import Scope
from graphs.document.value_fields import FormulaField, ValueNameField
from graphs.document.values import Typed, ValueType, within_limits
from graphs.language.catalogue import Action, Assignment, Boundaries, CardType, Condition, card
from graphs.language.comparing import index_in
from graphs.language.effects import Effect
from graphs.language.evaluating import type_of, value_named
from graphs.language.events import Situation
from graphs.language.facts import Types
from graphs.language.functions import random_index
from graphs.language.names import SPEAKER, place_of, type_of_name
from graphs.language.samples import ROLL
from graphs.language.showing import as_text
from graphs.language.value_effects import ADD, CLEAR, REMOVE, SET, ChangeValue, ClearForEveryone
from tomori.core.text import shorten

MAX_SHOWN = 100
NAMES_HELP = _("member.points is the member's own, server.pot the server's, and a name with no dot lasts for one run.")


class ValueCard(CardType):
    is_all_or_nothing = True
    value = ValueNameField(_("Value"), help=NAMES_HELP)

    @cached_property
    def subject(self) -> str:
        owner = self.value.rpartition(".")[0]
        return "" if owner in ("server", SPEAKER) or self.values.get("everyone") else owner

    def names_in(self, field: str) -> list[str]:
        return [self.value] if field == "value" and not self.values.get("everyone") else super().names_in(field)

    def current(self, situation: Situation) -> Typed:
        return value_named(self.value, situation)

    def change(self, kind: str, shown: Any, result: Any, situation: Situation, seconds: int | None = None) -> Effect:
        """A list keeps the time that it has left, unless the card gives another."""
        (name, owner_id), facts = place_of(self.value, situation), situation.facts
        expires_at = facts.now + timedelta(seconds=seconds) if seconds else None
        if kind in (ADD, REMOVE) and not seconds and "." in name:
            expires_at = facts.stored(name, owner_id).expires_at
        situation.notes.spend(len(result) // 10 if isinstance(result, tuple) else 0)
        typed = Typed(self.current(situation).type, within_limits(result))
        return ChangeValue(name, kind, shorten(as_text(shown, facts), MAX_SHOWN), seconds, typed, expires_at, owner_id)

    def items(self, situation: Situation, item: Typed | None = None) -> tuple[Any, ...]:
        current = self.current(situation)
        if not current.type.is_list or (item and item.type != current.type.item):
            raise RunFailed(failures.WRONG_TYPE)
        items: tuple[Any, ...] = current.or_empty
        return items

    def check(self, scope: Scope) -> Iterator[Problem]:
        if "expires" in self.filled and "." not in self.value:
            message = gettext("A name with no dot lasts for one run. Use member.%(name)s or server.%(name)s.")
            yield Problem("invalid", message % {"name": self.value}, field="expires")
        if scope.command.anonymous and self.value.rpartition(".")[0] in ("member", SPEAKER):
            message = gettext("This command is anonymous, but a value stored on the member shows that they used it.")
            yield warning("not_anonymous", message, field="value")

    def list_problems(self, types: Types) -> Iterator[Problem]:
        list_type = type_of_name(self.value, types)
        named = {"name": self.value, "type": list_type.label}
        if not list_type.is_list:
            yield Problem("wrong_type", gettext("{%(name)s} holds %(type)s, not a list.") % named, field="value")
        elif "item" in self.formulas and (given := type_of(self.formulas["item"][0], types)) != list_type.item:
            message = gettext("{%(name)s} holds %(type)s, but this gives %(given)s.")
            yield Problem("wrong_type", message % {**named, "given": given.label}, field="item")


def _expires() -> DurationField:
    return DurationField(_("Forget after"), required=False, help=_("Empty means never."))


@card("set_value", label=_("Set value"), icon="🔢", help=_("Stores a value, which any text can then show."))
class SetValue(ValueCard, Action):
    to = FormulaField(_("To"), help=_("A formula, such as {member.points} + 1."))
    expires = _expires()

    def assignments(self) -> Sequence[Assignment]:
        return [Assignment("to", self.value, self.formulas["to"][0])]

    def effects(self, situation: Situation) -> list[Effect]:
        if self.to.type != self.current(situation).type:
            raise RunFailed(failures.WRONG_TYPE)
        return [self.change(SET, self.to.or_empty, self.to.value, situation, self.expires)]


@card("clear_value", label=_("Clear value"), icon="🧹", help=_("Forgets a value, for one member or for all."))
class ClearValue(ValueCard, Action):
    everyone = BooleanField(_("For every member"), default=False)

    def effects(self, situation: Situation) -> list[Effect]:
        return [ClearForEveryone(self.value) if self.everyone else self.change(CLEAR, "", None, situation)]

    def check(self, scope: Scope) -> Iterator[Problem]:
        if self.everyone and self.value.rpartition(".")[0] != "member":
            yield Problem("invalid", gettext("Give a member's value, such as member.points."), field="value")

    def check_types(self, scope: Scope, types: Types) -> Iterator[Problem]:
        if self.everyone and self.value not in types:
            yield never_set(self.value, "value")


def never_set(name: str, field: str) -> Problem:
    message = gettext("No card on this server sets {%(name)s}, so it reads as 0. Check its spelling.")
    return warning("never_set", message % {"name": name}, field=field)


@card("add_to_list", label=_("Add to list"), icon="➕", help=_("Puts an item at the end of a list."))
class AddToList(ValueCard, Action):
    item = FormulaField(_("Item"), help=_("Such as {member}, or an option."))
    expires = _expires()

    def assignments(self) -> Sequence[Assignment]:
        return [Assignment("item", self.value, self.formulas["item"][0], "list")]

    def effects(self, situation: Situation) -> list[Effect]:
        """An item that is empty is not added."""
        items, item = self.items(situation, self.item), self.item.value
        return [] if self.item.is_empty else [self.change(ADD, item, (*items, item), situation, self.expires)]

    def check_types(self, scope: Scope, types: Types) -> Iterator[Problem]:
        yield from self.list_problems(types)


@card("remove_from_list", label=_("Remove from list"), icon="➖", help=_("Takes an item out of a list, once."))
class RemoveFromList(ValueCard, Action):
    item = FormulaField(_("Item"))

    def effects(self, situation: Situation) -> list[Effect]:
        items = self.items(situation, self.item)
        if (index := index_in(items, self.item.value)) is None:
            return []
        return [self.change(REMOVE, items[index], items[:index] + items[index + 1 :], situation)]

    def check_types(self, scope: Scope, types: Types) -> Iterator[Problem]:
        yield from self.list_problems(types)


@card(
    "take_from_list",
    label=_("Take from list"),
    icon="📤",
    help=_("Takes the next or a random item out of a list, and names it. No if the list is empty."),
)
class TakeFromList(ValueCard, Condition):
    name = ValueNameField(_("Call it"), stored=False, default="item", help=_("The cards after this one use that name."))
    which = ChoiceField(_("Which"), {"next": _("The oldest"), "random": _("One at random")}, default="next")

    def assignments(self) -> Sequence[Assignment]:
        return [Assignment("name", self.name, Name(self.value), "item")]

    def holds(self, situation: Situation) -> bool:
        return bool(self.items(situation))

    def effects(self, situation: Situation) -> list[Effect]:
        items, item_type = self.items(situation), ValueType(self.current(situation).type.item)
        index = random_index(situation, len(items)) if self.which == "random" else 0
        shown = shorten(as_text(items[index], situation.facts), MAX_SHOWN)
        return [
            self.change(REMOVE, items[index], items[:index] + items[index + 1 :], situation),
            ChangeValue(self.name, SET, shown, result=Typed(item_type, items[index])),
        ]

    def boundaries(self) -> Boundaries:
        return {f"{ROLL}{self.id}": [1, 100]} if self.which == "random" else {}

    def check_types(self, scope: Scope, types: Types) -> Iterator[Problem]:
        yield from self.list_problems(types)
