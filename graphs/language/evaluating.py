"""A formula's type, when a graph is checked, and its result, in a run."""

from collections.abc import Sequence
from functools import reduce

from django.utils.translation import gettext as _

from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.formulas import PLACEHOLDER, Call, Constant, Formula, Name, Quoted
from graphs.document.values import Typed, ValueType, within_limits
from graphs.language.events import Situation
from graphs.language.facts import Types
from graphs.language.functions import FUNCTIONS, Overload, overloads_of
from graphs.language.names import UnknownName, is_left_out, look_up, type_of_name
from graphs.language.showing import as_text

BOOLEAN = ValueType.BOOLEAN
TAKE_ANY_NUMBER = ("min", "max")


class WrongType(Exception):
    pass


def type_of(formula: Formula, types: Types) -> ValueType:
    """Raises `WrongType` or `UnknownName`."""
    if isinstance(formula, Constant):
        return formula.typed.type
    if isinstance(formula, Quoted):
        return ValueType.TEXT
    if isinstance(formula, Name):
        return type_of_name(formula.name, types)
    function, given = formula.function, [type_of(each, types) for each in formula.arguments]
    if (function in ("and", "or") and given == [BOOLEAN, BOOLEAN]) or (function == "empty" and len(given) == 1):
        return BOOLEAN
    if function == "if" and len(given) == 3 and given[0] == BOOLEAN and given[1] == given[2]:
        return given[1]
    if function in TAKE_ANY_NUMBER and len(given) > 2:
        return reduce(lambda one, other: _overload(function, [one, other]).result, given)
    return _overload(function, given).result


def _overload(function: str, given: Sequence[ValueType]) -> Overload:
    if found := overloads_of(function).get(tuple(given)):
        return found
    if not overloads_of(function) and function not in ("and", "or", "if", "empty"):
        known = ", ".join(each.partition("(")[0] for each in FUNCTIONS)
        raise WrongType(
            _("There is no function “%(name)s”. There are: %(known)s.") % {"name": function, "known": known}
        )
    message = _("“%(function)s” does not work with: %(types)s.")
    message %= {"function": function, "types": ", ".join(each.label for each in given) or "—"}
    if usage := next((each for each in FUNCTIONS if each.startswith(f"{function}(")), None):
        message += " " + _("Write it as %(usage)s.") % {"usage": usage}
    elif function == "+" and ValueType.TEXT in given:
        message += " " + _('To put a value into text, use quotes: "Hi {name}".')
    elif ValueType.NUMBER in given and {ValueType.DATE, ValueType.DURATION} & set(given):
        message += " " + _("A duration needs its unit: 2h, or {count} * 1d.")
    raise WrongType(message)


def evaluate(formula: Formula, situation: Situation) -> Typed:
    """Raises `RunFailed`."""
    if isinstance(formula, Constant):
        return Typed(formula.typed.type, within_limits(formula.typed.value))
    if isinstance(formula, Name):
        return value_named(formula.name, situation)
    if isinstance(formula, Quoted):
        text = PLACEHOLDER.sub(lambda match: _as_text(match[1], situation), formula.template)
        return Typed(ValueType.TEXT, within_limits(text))
    try:
        return _call(formula, situation)
    except ZeroDivisionError:
        raise RunFailed(failures.DIVISION_BY_ZERO) from None
    except OverflowError:
        raise RunFailed(failures.NUMBER_TOO_LARGE) from None
    except WrongType:
        raise RunFailed(failures.WRONG_TYPE) from None


def value_named(name: str, situation: Situation) -> Typed:
    try:
        return look_up(name, situation)
    except UnknownName:
        raise RunFailed(failures.UNKNOWN_NAME, name=name) from None


def _as_text(name: str, situation: Situation) -> str:
    text = "" if is_left_out(name, situation) else as_text(value_named(name, situation).or_empty, situation.facts)
    situation.notes.spend(len(text) // 100)
    return text


def _call(call: Call, situation: Situation) -> Typed:
    """`and`, `or` and `if` work out only the side that they need, so that it can guard a division."""
    situation.notes.spend(1)
    function, arguments = call.function, call.arguments
    if function in ("and", "or"):
        answers = (_is_yes(each, situation) for each in arguments)
        return Typed(BOOLEAN, all(answers) if function == "and" else any(answers))
    if function == "if" and len(arguments) == 3:
        return evaluate(arguments[1 if _is_yes(arguments[0], situation) else 2], situation)
    given = [evaluate(each, situation) for each in arguments]
    if function == "empty" and len(given) == 1:
        return Typed(BOOLEAN, given[0].is_empty)
    if function in TAKE_ANY_NUMBER and len(given) > 2:
        return reduce(lambda one, other: _apply(function, [one, other], situation), given)
    return _apply(function, given, situation)


def _is_yes(formula: Formula, situation: Situation) -> bool:
    if (answer := evaluate(formula, situation)).type != BOOLEAN:
        raise WrongType
    return bool(answer.value)


def _apply(function: str, given: list[Typed], situation: Situation) -> Typed:
    overload = _overload(function, [each.type for each in given])
    return Typed(overload.result, within_limits(overload.compute(situation, *(each.or_empty for each in given))))
