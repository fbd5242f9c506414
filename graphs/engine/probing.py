"""The values of a trait that are worth trying, where formulas read it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any

from graphs.document.curves import MAX_LEVEL, MAX_XP
from graphs.document.durations import DAY, HOUR, LONGEST, MINUTE
from graphs.document.formulas import Constant, parts_of
from graphs.document.scope import Scope
from graphs.document.values import MAX_NUMBER, ORDERED_TYPES, Mention, MessageRef, ValueType, as_number, from_number
from graphs.language.catalogue import CardType
from graphs.language.comparing import read_as
from graphs.language.samples import (
    MADE_UP_MEMBER,
    MADE_UP_MESSAGE_ID,
    NOW,
    OWNED_VALUE,
    ROLL,
    SECONDS_IN_SERVER,
    Sample,
    limits_of,
    owner_of,
)
from graphs.language.supposing import PICKED_ID, PICKED_NAME

# For a value of the trait: how far apart the two sides of each comparison in the run were.
Gaps = Callable[[Any], Mapping[Any, float]]

MAX_VALUES = 24
STEPS = {ValueType.NUMBER: [1], ValueType.DURATION: [MINUTE], ValueType.DATE: [HOUR, DAY]}
EXAMPLES: dict[ValueType, Any] = {
    ValueType.NUMBER: 7,
    ValueType.TEXT: "…",
    ValueType.DATE: NOW,
    ValueType.DURATION: timedelta(hours=1),
    ValueType.MEMBER: Mention.of(ValueType.MEMBER, PICKED_ID, PICKED_NAME),
    ValueType.MESSAGE: MessageRef(MADE_UP_MESSAGE_ID, 0),
}


def values_to_try(
    trait: str, value_type: ValueType, sample: Sample, cards: Sequence[CardType], scope: Scope, gaps: Gaps
) -> list[Any]:
    option = scope.command.options.get(trait)
    written = [*_written_in(cards, value_type.item, scope), *_examples(value_type.item, scope)]
    may_be_unset = not option.required if option else owner_of(trait)[1].startswith(("member.", "server.", OWNED_VALUE))
    may_be_unset |= not option and value_type == ValueType.MEMBER
    if option and option.choices:
        found: list[Any] = list(option.choices)
    elif value_type.is_list:
        found = [(item,) for item in written]
    elif value_type in ORDERED_TYPES:
        low, high = _range_of(trait, value_type, scope)
        near = (number + step for each in written for step in (0, -1, 1) if (number := as_number(each)) is not None)
        others = near if value_type == ValueType.NUMBER else (as_number(each) or 0 for each in written)
        numbers = [*_where_answers_change(value_type, sample[trait], gaps), *others]
        numbers += [low, high] if trait.startswith(ROLL) else []
        found = [from_number(value_type, each) for each in numbers if low <= each <= high and each == int(each)]
        found += [each for each in numbers if low <= each <= high and option and option.type == "number"]
    else:
        found = written
    return [*list(dict.fromkeys(found))[:MAX_VALUES], *([None] if may_be_unset and "member_count" not in trait else [])]


def _where_answers_change(value_type: ValueType, value: Any, gaps: Gaps) -> Iterator[float]:
    """Two runs give each comparison's slope, and so where its sides meet. That is exact for sums and multiples."""
    start = as_number(value) or (NOW.timestamp() if value_type == ValueType.DATE else 0)
    here = gaps(from_number(value_type, start))
    for step in STEPS[value_type] if here else ():
        there = gaps(from_number(value_type, start + step))
        for comparison in filter(there.__contains__, here):
            if slope := there[comparison] - here[comparison]:
                meeting = start + step * math.floor(round(-here[comparison] / slope, 6))
                yield from (meeting, meeting - step, meeting + step)


def _written_in(cards: Sequence[CardType], value_type: ValueType, scope: Scope) -> Iterator[Any]:
    for card in cards:
        parts = (part for formulas in card.formulas.values() for each in formulas for part in parts_of(each))
        yield from (each.typed.value for each in parts if isinstance(each, Constant) and each.typed.type == value_type)
        read = (read_as(value_type, text, scope.snapshot) for text in card.literals())
        yield from (each for each in read if each is not None)


def _examples(value_type: ValueType, scope: Scope) -> list[Any]:
    if value_type == ValueType.ROLE:
        return [Mention.of(value_type, role.pk) for role in scope.snapshot.live_roles()[:1]]
    if value_type == ValueType.CHANNEL:
        return [Mention.of(value_type, each) for each in list(scope.channel_names)[:1]]
    if value_type == ValueType.MEMBER:
        return [EXAMPLES[value_type], Mention.of(value_type, MADE_UP_MEMBER.id, MADE_UP_MEMBER.name)]
    return [True, False] if value_type == ValueType.BOOLEAN else [EXAMPLES[value_type]]


def _range_of(trait: str, value_type: ValueType, scope: Scope) -> tuple[float, float]:
    if value_type == ValueType.DATE:
        return NOW.timestamp() - 10 * LONGEST, NOW.timestamp() + 10 * LONGEST
    if value_type == ValueType.DURATION:
        return 0, LONGEST
    if option := scope.command.options.get(trait):
        return limits_of(option)
    known = {
        "level": (0, MAX_LEVEL),
        "xp": (0, MAX_XP),
        SECONDS_IN_SERVER: (1, LONGEST),
        "server.member_count": (1, 10**8),
    }
    return (1, 100) if trait.startswith(ROLL) else known.get(owner_of(trait)[1], (1 - MAX_NUMBER, MAX_NUMBER - 1))
