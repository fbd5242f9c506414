"""Cards that choose a way by a formula, a value or chance."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.cards.compare import choice_problems, operand
from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.fields import NumberField, TextField
from graphs.document.formulas import Call, Constant, Name, parts_of
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.value_fields import FormulaField, ListField
from graphs.document.values import ValueType
from graphs.language.catalogue import Boundaries, Branch, Condition, card
from graphs.language.comparing import read_as
from graphs.language.effects import Effect
from graphs.language.evaluating import type_of
from graphs.language.events import Situation
from graphs.language.facts import WEIGHTED_PICK, Types
from graphs.language.functions import compare
from graphs.language.samples import OUTCOME

MAX_PORTS = 25
OTHER = "other"


@card("if", label=_("If"), icon="🧮", help=_("Whether a formula holds."))
class If(Condition):
    formula = FormulaField(
        _("Formula"), gives=ValueType.BOOLEAN, help=_("Such as {member.coins} >= 100 and {level} > 5.")
    )

    def holds(self, situation: Situation) -> bool:
        return bool(self.formula.value)

    def check(self, scope: Scope) -> Iterator[Problem]:
        for part in parts_of(self.formulas["formula"][0]):
            if isinstance(part, Call) and part.function in ("=", "!="):
                texts = [str(each.typed.value) for each in part.arguments if isinstance(each, Constant)]
                for name in (each.name for each in part.arguments if isinstance(each, Name)):
                    yield from choice_problems(name, texts, scope, "formula")


@card("switch", label=_("Switch"), icon="🔀", help=_("Leaves by the case that a value equals, or else by “other”."))
class Switch(Branch):
    ports, ports_from = (OTHER,), "cases"
    value = FormulaField(_("Value"), help=_("Such as {item} or weekday({now})."))
    cases = ListField(_("Cases"), TextField(_("Case"), max_length=64), most=MAX_PORTS)

    def answer(self, situation: Situation) -> tuple[str, list[Effect]]:
        for case in self.cases:
            if compare(situation, "=", self.value.or_empty, operand("=", case, self.value.type, situation)):
                return case, []
        return OTHER, []

    def literals(self) -> Sequence[str]:
        return self.cases

    def check(self, scope: Scope) -> Iterator[Problem]:
        distinct = {case.strip().casefold() for case in self.cases} - {OTHER}
        if len(distinct) < len(self.cases):
            yield Problem("invalid", gettext("Each case must differ from the rest, and from “other”."), field="cases")
        if isinstance(formula := self.formulas["value"][0], Name):
            yield from choice_problems(formula.name, list(self.cases), scope, "cases")

    def check_types(self, scope: Scope, types: Types) -> Iterator[Problem]:
        value_type = type_of(formula := self.formulas["value"][0], types)
        if isinstance(formula, Constant):
            yield Problem(
                "invalid", gettext("This never changes. Write a name in braces, such as {item}."), field="value"
            )
        elif value_type not in (ValueType.TEXT, ValueType.NUMBER, ValueType.BOOLEAN):
            message = gettext("A switch takes text, a number or yes/no. For %(type)s, use “Compare a value”.")
            yield Problem("wrong_type", message % {"type": value_type.label}, field="value")
        elif odd := [case for case in self.cases if read_as(value_type, case, scope.snapshot) is None]:
            message = gettext("“%(text)s” is not of the type %(type)s, so it never matches.")
            yield Problem("wrong_type", message % {"text": odd[0], "type": value_type.label}, field="cases")


@card(
    "random_pick",
    label=_("Random pick"),
    icon="🎰",
    help=_("Leaves by one of its ports 1, 2, 3…, at random. A higher weight comes more often."),
)
class RandomPick(Branch):
    ports, ports_from, numbers_ports = (), "weights", True
    weights = ListField(
        _("Weights"),
        NumberField(_("Weight"), low=1, high=1_000_000, formula_range=(0, 1_000_000_000)),
        fewest=2,
        most=MAX_PORTS,
        help=_("With 3 and 1, the first comes three times in four."),
    )

    def answer(self, situation: Situation) -> tuple[str, list[Effect]]:
        if not any(self.weights):
            raise RunFailed(failures.NO_WEIGHT)
        return str(situation.facts[WEIGHTED_PICK.of(situation.draw(tuple(self.weights)))] + 1), []

    def boundaries(self) -> Boundaries:
        return {f"{OUTCOME}{self.id}": range(1, len(self.weights) + 1)}
