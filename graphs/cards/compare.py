from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document.fields import BadValue, ChoiceField, PlaceholderField
from graphs.document.graph import Json
from graphs.document.problems import Problem, warning
from graphs.document.scope import Scope
from graphs.document.value_fields import OperandField, as_mention
from graphs.document.values import ORDERED_TYPES, Typed, ValueType
from graphs.language.catalogue import Boundaries, CardType, Condition, card
from graphs.language.comparing import ANNIVERSARY, CONTAINS, EMPTY, FILLED, ORDERINGS, read_as, read_number
from graphs.language.evaluating import type_of
from graphs.language.events import Situation
from graphs.language.facts import SNAPSHOT, Types
from graphs.language.functions import compare
from graphs.language.names import UnknownName, is_left_out, look_up, type_of_name
from tomori.core.text import Label

TESTS: dict[str, Label] = {
    "=": _("is"),
    "!=": _("is not"),
    "<": _("is less than"),
    "<=": _("is at most"),
    ">": _("is more than"),
    ">=": _("is at least"),
    CONTAINS: _("contains"),
    FILLED: _("is filled in"),
    EMPTY: _("is empty or left out"),
    ANNIVERSARY: _("has its anniversary today"),
}
TESTS_WITH_OPERAND = [test for test in TESTS if test not in (FILLED, EMPTY, ANNIVERSARY)]
READ_AS_TEXT = (ValueType.TEXT, ValueType.NUMBER)


def operand(test: str, to: Typed | str | None, value_type: ValueType, situation: Situation) -> Any:
    """What a value of this type is compared with."""
    if test == ANNIVERSARY:
        return situation.facts.now
    if isinstance(to, Typed):
        return to.or_empty
    if to is None or value_type.item == ValueType.TEXT or (value_type == ValueType.NUMBER and test == CONTAINS):
        return to
    is_number = value_type.item == ValueType.NUMBER
    value = read_number(to) if is_number else read_as(value_type.item, to, situation.facts[SNAPSHOT])
    return to if value is None else value


def operand_problems(tested: CardType, test: str, left: ValueType, scope: Scope, types: Types) -> Iterator[Problem]:
    """For a card whose fields `test` and `to` are held against a value of the type `left`."""
    if not _can_test(test, left):
        message = gettext("“%(test)s” cannot be asked of a value of the type %(type)s.")
        yield Problem("wrong_type", message % {"test": TESTS[test], "type": left.label}, field="test")
    elif test not in TESTS_WITH_OPERAND:
        return
    elif "to" in tested.formulas:
        right = type_of(tested.formulas["to"][0], types)
        if right != left.item and not (right in READ_AS_TEXT and left.item in READ_AS_TEXT):
            message = gettext("This compares %(left)s with %(right)s, which never match.")
            yield Problem("wrong_type", message % {"left": left.item.label, "right": right.label}, field="to")
    elif left.item not in READ_AS_TEXT or test in ORDERINGS or (left.item == ValueType.NUMBER and test != CONTAINS):
        wanted = ValueType.NUMBER if left.item in READ_AS_TEXT else left.item
        if read_as(wanted, str(tested.values["to"]), scope.snapshot) is None:
            yield Problem("invalid", _how_to_write(wanted), field="to")


def _can_test(test: str, left: ValueType) -> bool:
    if test in (EMPTY, FILLED):
        return True
    if test == CONTAINS:
        return left.is_list or left in READ_AS_TEXT
    if test == ANNIVERSARY:
        return left == ValueType.DATE
    return left in (*ORDERED_TYPES, ValueType.TEXT) if test in ORDERINGS else not left.is_list


def _how_to_write(value_type: ValueType) -> str:
    return {
        ValueType.NUMBER: gettext("This test needs a number, such as 10 or 2.5."),
        ValueType.BOOLEAN: gettext("This test needs yes or no."),
        ValueType.DATE: gettext("This test needs a date, such as 2030-12-25 or {now}."),
        ValueType.DURATION: gettext("This test needs a duration, such as 30m or 7d."),
        ValueType.MEMBER: gettext(
            "Anyone can take a name, so give the member's id, or a placeholder such as {member}."
        ),
        ValueType.MESSAGE: gettext("This test needs a placeholder, such as {message}."),
        ValueType.ROLE: gettext("This test needs one of the server's roles."),
        ValueType.CHANNEL: gettext("This test needs one of the server's channels."),
    }[value_type]


def choice_problems(name: str, texts: list[str], scope: Scope, field: str) -> Iterator[Problem]:
    """For texts that the option of this name is meant to equal."""
    option = scope.command.options.get(name)
    choices = {choice.strip().casefold() for choice in option.choices} if option else set()
    if option and choices and (odd := next((each for each in texts if each.strip().casefold() not in choices), None)):
        message = gettext(
            "“%(text)s” is not a choice of {%(name)s}, so it never matches. Its choices are: %(choices)s."
        )
        message %= {"text": odd, "name": name, "choices": ", ".join(option.choices)}
        yield warning("unknown_choice", message, field=field)


@card("compare", label=_("Compare a value"), icon="⚖️", help=_("Tests a placeholder's value."))
class Compare(Condition):
    value = PlaceholderField(_("Value"))
    test = ChoiceField(_("Test"), TESTS)
    to = OperandField(
        _("Compared with"),
        required=False,
        only_if=("test", *TESTS_WITH_OPERAND),
        help=_("A number, text in any case, or a formula that holds a placeholder."),
    )

    @property
    def exact(self) -> bool:  # type: ignore[override]
        return self.test in ("=", "!=", *ORDERINGS) and "." not in self.value

    @classmethod
    def cleaned(cls, fields: Json, scope: Scope) -> Json:
        """A role or channel is kept by its id, so that renaming it breaks nothing."""
        option, to = scope.command.options.get(str(fields.get("value"))), fields.get("to")
        if option and option.type in ("role", "channel") and isinstance(to, str):
            with suppress(BadValue):
                return fields | {"to": as_mention(to, "@" if option.type == "role" else "#", scope)}
        return fields

    def holds(self, situation: Situation) -> bool:
        try:
            left = look_up(self.value, situation)
        except UnknownName:
            left = Typed(ValueType.TEXT, None)
        is_unset_too = self.test in (EMPTY, FILLED) or is_left_out(self.value, situation)
        right = operand(self.test, self.to, left.type, situation)
        return compare(situation, self.test, left.value if is_unset_too else left.or_empty, right)

    def boundaries(self) -> Boundaries:
        if self.formulas or "." in self.value or self.test not in TESTS_WITH_OPERAND:
            return {}
        number = read_number(self.to)
        return {self.value: [self.to, "…"] if number is None else [number, number - 1, number + 1]}

    def literals(self) -> Sequence[str]:
        return [self.to] if self.to and not self.formulas else []

    @property
    def reads_the_clock(self) -> bool:
        return self.test == ANNIVERSARY

    def check(self, scope: Scope) -> Iterator[Problem]:
        if self.test in TESTS_WITH_OPERAND and self.to is None:
            yield Problem("required", gettext("“%(field)s” is required.") % {"field": Compare.to.label}, field="to")
        elif self.test in ("=", "!=") and not self.formulas:
            yield from choice_problems(self.value, [self.to], scope, "to")

    def check_types(self, scope: Scope, types: Types) -> Iterator[Problem]:
        yield from operand_problems(self, self.test, type_of_name(self.value, types), scope, types)
