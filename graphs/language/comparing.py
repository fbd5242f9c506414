"""How two values compare. Compare, Switch, formulas and searches for members all ask here."""

import calendar
import operator
import re
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from graphs.document.durations import read_duration
from graphs.document.server_fields import SHORTEST_ID_DIGITS
from graphs.document.values import FIRST_YEAR, LAST_YEAR, MENTION_TYPES, Mention, MessageRef, ValueType
from tomori.servers.snapshot import Snapshot

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
OPERATORS = {**ORDERINGS, "=": operator.eq, "!=": operator.ne}
CONTAINS, EMPTY, FILLED, ANNIVERSARY = "contains", "empty", "filled", "anniversary"
YES_OR_NO = dict.fromkeys(["yes", "true", "sim", "oui"], True) | dict.fromkeys(["no", "false", "não", "non"], False)


def _decimal_in(text: str) -> Decimal | None:
    return Decimal(text) if re.fullmatch(r"[-+]?[0-9]{1,20}(\.[0-9]{1,20})?(e[-+]?[0-9]{1,2})?", text) else None


def read_number(text: str) -> float | None:
    number = _decimal_in(text.strip())
    return None if number is None else int(number) if number == int(number) else float(number)


def passes(test: str, left: Any, right: Any, zone: ZoneInfo) -> bool:
    """Text counts in any case, and text that is a number counts as that number."""
    if test in (EMPTY, FILLED):
        return (left in (None, "", ())) == (test == EMPTY)
    if isinstance(left, tuple):
        return test == CONTAINS and index_in(left, right) is not None
    if test == ANNIVERSARY:
        return isinstance(left, datetime) and isinstance(right, datetime) and _same_day_of_year(left, right, zone)
    if test == CONTAINS:
        return _plain(right) in _plain(left)
    first, second = _comparable(left), _comparable(right)
    if type(first) is not type(second) or isinstance(first, str):
        return test not in ORDERINGS and (first == second) == (test == "=")
    return bool(OPERATORS[test](first, second))


def index_in(items: tuple[Any, ...], wanted: Any) -> int | None:
    if isinstance(wanted, Mention) and items and isinstance(items[0], Mention):
        return items.index(wanted) if wanted in items else None
    sought = _comparable(wanted)
    return next((index for index, item in enumerate(items) if _comparable(item) == sought), None)


def _comparable(value: Any) -> Any:
    if isinstance(value, datetime | timedelta):
        return value
    number = _decimal_in(text := _plain(value))
    return text if number is None else number


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return format(Decimal(str(value)), "f")
    return (
        "" if value is None else str(value.id if isinstance(value, Mention | MessageRef) else value).strip().casefold()
    )


def _same_day_of_year(date: datetime, today: datetime, zone: ZoneInfo) -> bool:
    """Three years in four, 29 February is marked on the 28th."""
    date, today = date.astimezone(zone), today.astimezone(zone)
    day = 28 if (date.month, date.day) == (2, 29) and not calendar.isleap(today.year) else date.day
    return (date.month, day) == (today.month, today.day)


def read_as(value_type: ValueType, text: str, snapshot: Snapshot) -> Any:
    """What an admin's plain text means as a value of this type, or None. Anyone can take a member's name, so a member
    is given only by id."""
    text = text.strip()
    if value_type in MENTION_TYPES:
        return _mention(value_type, text, snapshot)
    if value_type == ValueType.NUMBER:
        return read_number(text)
    if value_type == ValueType.MESSAGE:
        link = re.fullmatch(r"https://(?:\w+\.)?discord\.com/channels/\w+/([0-9]{1,19})/([0-9]{1,19})", text)
        return MessageRef(int(link[2]), int(link[1])) if link else None
    if value_type == ValueType.DATE:
        with suppress(ValueError):
            if FIRST_YEAR <= (date := datetime.fromisoformat(text)).year <= LAST_YEAR:
                return date if date.tzinfo else date.replace(tzinfo=snapshot.server.zone)
        return None
    if value_type == ValueType.BOOLEAN:
        return YES_OR_NO.get(text.casefold())
    return read_duration(text) if value_type == ValueType.DURATION else text


def _mention(value_type: ValueType, text: str, snapshot: Snapshot) -> Mention | None:
    if found := re.fullmatch(rf"<(?:@[!&]?|#)([0-9]{{1,19}})>|([0-9]{{{SHORTEST_ID_DIGITS},19}})", text):
        return Mention.of(value_type, found[1] or found[2])
    if value_type == ValueType.MEMBER:
        return None
    rows = snapshot.roles.values() if value_type == ValueType.ROLE else snapshot.channels.values()
    wanted = text.lstrip("@#").casefold()
    named = [row.pk for row in rows if not row.deleted and row.name.lstrip("@#").casefold() == wanted]
    return Mention.of(value_type, named[0]) if len(named) == 1 else None
