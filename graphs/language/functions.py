"""The operators and functions of formulas. One table gives both their types and their results."""

import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.values import ITEM_TYPES, MAX_NUMBER, ORDERED_TYPES, ValueType, as_number
from graphs.language.comparing import CONTAINS, ORDERINGS, passes, read_number
from graphs.language.events import Situation
from graphs.language.facts import RANDOM_FRACTION, TIMEZONE
from graphs.language.showing import is_midnight
from tomori.core.text import Label

NUMBER, TEXT, BOOLEAN = ValueType.NUMBER, ValueType.TEXT, ValueType.BOOLEAN
DATE, DURATION = ValueType.DATE, ValueType.DURATION

# For the reference, the editor and the assistant.
FUNCTIONS: dict[str, Label] = {
    "min(a, b, …)": _("the lowest"),
    "max(a, b, …)": _("the highest"),
    "round(number)": _("the nearest whole number; round(number, 2) keeps two decimals"),
    "floor(number)": _("rounded down"),
    "ceil(number)": _("rounded up"),
    "abs(number)": _("without its sign"),
    "random(low, high)": _("a whole number at random, from low to high"),
    "if(test, then, otherwise)": _("one of two values"),
    "empty(value)": _("whether it is not set, was left out, or has nothing in it"),
    "number(text)": _("the number that a text is, or nothing"),
    "count(list)": _("how many items, or how many characters of a text"),
    "first(list)": _("its first item"),
    "pick(list)": _("one of its items, at random"),
    "days(duration)": _("how many days it lasts; also hours(…) and minutes(…)"),
    "year(date)": _("its year; also month(…), day(…), hour(…), and weekday(…), where Monday is 1"),
}


class Overload(NamedTuple):
    result: ValueType
    # Gets the situation, and then the arguments.
    compute: Callable[..., Any]


_overloads: dict[str, dict[tuple[ValueType, ...], Overload]] = defaultdict(dict)


def overloads_of(function: str) -> dict[tuple[ValueType, ...], Overload]:
    return _overloads.get(function, {})


def _define(function: str, parameters: Sequence[ValueType], result: ValueType, compute: Callable[..., Any]) -> None:
    _overloads[function][tuple(parameters)] = Overload(result, compute)


def _pure(compute: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _situation, *arguments: compute(*arguments)


def _date(value: datetime | None) -> datetime:
    if value is None:
        raise RunFailed(failures.NO_DATE)
    return value


def _later(situation: Situation, date: datetime | None, length: timedelta) -> datetime:
    """Whole days after a midnight are a midnight too, even where the clocks change."""
    zone, date = situation.facts[TIMEZONE], _date(date)
    return date.astimezone(zone if is_midnight(date, zone) and not length.seconds else UTC) + length


def _between(situation: Situation, end: datetime | None, start: datetime | None) -> timedelta:
    zone, end, start = situation.facts[TIMEZONE], _date(end), _date(start)
    clock = zone if is_midnight(end, zone) and is_midnight(start, zone) else UTC
    return end.astimezone(clock).replace(tzinfo=None) - start.astimezone(clock).replace(tzinfo=None)


def _round(number: float, decimals: float = 0) -> float:
    """A half goes up, where Python's own rounding would go to the even number."""
    scale = 10 ** min(max(int(decimals), -9), 9)
    return float(math.floor(round(number * scale, 6) + 0.5) / scale)


def _number_in(text: str) -> float | None:
    number = read_number(text)
    return number if number is not None and abs(number) <= MAX_NUMBER else None


def random_index(situation: Situation, size: int) -> int:
    return min(int(situation.facts[RANDOM_FRACTION.of(situation.draw())] * size), size - 1)


def _random(situation: Situation, one: float, other: float) -> int:
    low, high = sorted([int(_round(one)), int(_round(other))])
    return low + random_index(situation, high - low + 1)


def compare(situation: Situation, test: str, left: Any, right: Any) -> bool:
    """Notes how far apart the two were, which tells a rehearsal where the answer changes."""
    first, second = as_number(left), as_number(right)
    if first is not None and second is not None:
        situation.note_gap(first - second)
    situation.notes.spend(len(left) // 10 if isinstance(left, tuple) else 0)
    return passes(test, left, right, situation.facts[TIMEZONE])


def _comparison(test: str) -> Callable[..., bool]:
    return lambda situation, left, right: compare(situation, test, left, right)


def _part_of_date(read: Callable[[datetime], int]) -> Callable[..., int]:
    return lambda situation, date: read(_date(date).astimezone(situation.facts[TIMEZONE]))


def _define_arithmetic() -> None:
    for each in (NUMBER, DURATION):
        _define("+", [each, each], each, _pure(operator.add))
        _define("-", [each, each], each, _pure(operator.sub))
        _define("%", [each, each], each, _pure(operator.mod))
        _define("*", [each, NUMBER], each, _pure(operator.mul))
        _define("*", [NUMBER, each], each, _pure(operator.mul))
        _define("/", [each, NUMBER], each, _pure(operator.truediv))
        _define("/", [each, each], NUMBER, _pure(operator.truediv))
        _define("-", [each], each, _pure(operator.neg))
        _define("abs", [each], each, _pure(abs))
    _define("+", [TEXT, TEXT], TEXT, _pure(operator.add))
    _define("round", [NUMBER], NUMBER, _pure(_round))
    _define("round", [NUMBER, NUMBER], NUMBER, _pure(_round))
    _define("floor", [NUMBER], NUMBER, _pure(math.floor))
    _define("ceil", [NUMBER], NUMBER, _pure(math.ceil))
    _define("random", [NUMBER, NUMBER], NUMBER, _random)
    for each, pick in itertools.product(ORDERED_TYPES, (min, max)):
        _define(pick.__name__, [each, each], each, _pure(lambda *both, pick=pick: pick(map(_date, both))))


def _define_time() -> None:
    _define("+", [DATE, DURATION], DATE, _later)
    _define("+", [DURATION, DATE], DATE, lambda situation, length, date: _later(situation, date, length))
    _define("-", [DATE, DURATION], DATE, lambda situation, date, length: _later(situation, date, -length))
    _define("-", [DATE, DATE], DURATION, _between)
    for unit in ("days", "hours", "minutes"):
        _define(unit, [DURATION], NUMBER, _pure(lambda length, unit=unit: length / timedelta(**{unit: 1})))
    for part in ("year", "month", "day", "hour"):
        _define(part, [DATE], NUMBER, _part_of_date(operator.attrgetter(part)))
    _define("weekday", [DATE], NUMBER, _part_of_date(datetime.isoweekday))


def _define_tests_and_lists() -> None:
    _define("not", [BOOLEAN], BOOLEAN, _pure(operator.not_))
    _define(CONTAINS, [TEXT, TEXT], BOOLEAN, _comparison(CONTAINS))
    _define("number", [TEXT], NUMBER, _pure(_number_in))
    _define("count", [TEXT], NUMBER, _pure(len))
    for each in ITEM_TYPES:
        for test in ["=", "!=", *(ORDERINGS if each in ORDERED_TYPES else ())]:
            _define(test, [each, each], BOOLEAN, _comparison(test))
        _define(CONTAINS, [each.as_list, each], BOOLEAN, _comparison(CONTAINS))
        _define("count", [each.as_list], NUMBER, _pure(len))
        _define("first", [each.as_list], each, _pure(lambda items: items[0] if items else None))
        _define("pick", [each.as_list], each, lambda at, items: items[random_index(at, len(items))] if items else None)


_define_arithmetic()
_define_time()
_define_tests_and_lists()
