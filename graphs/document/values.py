"""The types that a value can have, their limits, and how each is stored as JSON.

A number is an int or a float, a date a datetime, a duration a timedelta, a member, role or channel a `Mention`, a
message a `MessageRef`, and a list a tuple. None is a value that is not set.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from graphs.document import failures
from graphs.document.failures import RunFailed

# Above this, a float and JavaScript lose whole numbers.
MAX_NUMBER = 2**53 - 1
# What Discord lets a member type into an option.
MAX_TEXT = 6000
MAX_ITEMS = 1000
MAX_TEXT_IN_LIST = 100_000
MAX_VALUES_A_SERVER = 200
DECIMALS = 9
FIRST_YEAR, LAST_YEAR = 1000, 9000
MAX_DURATION = timedelta(days=365 * LAST_YEAR)


class ValueType(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    BOOLEAN = "boolean"
    DATE = "date"
    DURATION = "duration"
    MEMBER = "member"
    ROLE = "role"
    CHANNEL = "channel"
    MESSAGE = "message"
    NUMBER_LIST = "number_list"
    TEXT_LIST = "text_list"
    BOOLEAN_LIST = "boolean_list"
    DATE_LIST = "date_list"
    DURATION_LIST = "duration_list"
    MEMBER_LIST = "member_list"
    ROLE_LIST = "role_list"
    CHANNEL_LIST = "channel_list"
    MESSAGE_LIST = "message_list"

    @property
    def is_list(self) -> bool:
        return self.endswith("_list")

    @property
    def item(self) -> "ValueType":
        return ValueType(self.removesuffix("_list"))

    @property
    def as_list(self) -> "ValueType":
        return ValueType(f"{self.item}_list")

    @property
    def label(self) -> str:
        if self.is_list:
            return _("list (%(type)s)") % {"type": self.item.label}
        return {
            "number": _("number"),
            "text": _("text"),
            "boolean": _("yes/no"),
            "date": _("date"),
            "duration": _("duration"),
            "member": _("member"),
            "role": _("role"),
            "channel": _("channel"),
            "message": _("message"),
        }[self]


ITEM_TYPES = [each for each in ValueType if not each.is_list]
ORDERED_TYPES = (ValueType.NUMBER, ValueType.DATE, ValueType.DURATION)
_PREFIXES = {ValueType.ROLE: "<@&", ValueType.MEMBER: "<@", ValueType.CHANNEL: "<#"}
MENTION_TYPES = tuple(_PREFIXES)


@dataclass(frozen=True)
class Mention:
    """A member, role or channel, as Discord's own markup, such as <#123>."""

    markup: str
    # For where Discord draws no mention: a title, code or a link. A stored value has none.
    name: str = field(default="", compare=False)

    @classmethod
    def of(cls, value_type: ValueType, discord_id: int | str, name: str = "") -> "Mention":
        return cls(f"{_PREFIXES[value_type]}{discord_id}>", name)

    @property
    def type(self) -> ValueType:
        return next(each for each, prefix in _PREFIXES.items() if self.markup.startswith(prefix))

    @property
    def id(self) -> int:
        return int(self.markup.strip("<@&#>"))

    def __str__(self) -> str:
        return self.markup


@dataclass(frozen=True)
class MessageRef:
    """A message that a graph sent keeps its provisional id, also in the events that are about it."""

    id: int
    channel_id: int = field(compare=False)

    def link(self, server_id: int) -> str:
        return f"https://discord.com/channels/{server_id}/{self.channel_id}/{self.id}"


class Typed(NamedTuple):
    type: ValueType
    value: Any

    @property
    def or_empty(self) -> Any:
        """One that is not set reads as 0 or as empty. A date, member, role or channel stays None."""
        if self.value is not None:
            return self.value
        return () if self.type.is_list else _EMPTY.get(self.type)

    @property
    def is_empty(self) -> bool:
        return self.value is None or self.value in ("", ())


_EMPTY = {ValueType.NUMBER: 0, ValueType.TEXT: "", ValueType.BOOLEAN: False, ValueType.DURATION: timedelta()}
_PYTHON_TYPES = {
    bool: ValueType.BOOLEAN,
    int: ValueType.NUMBER,
    float: ValueType.NUMBER,
    datetime: ValueType.DATE,
    timedelta: ValueType.DURATION,
    MessageRef: ValueType.MESSAGE,
}


def type_of_item(value: Any) -> ValueType:
    return value.type if isinstance(value, Mention) else _PYTHON_TYPES.get(type(value), ValueType.TEXT)


def type_of_value(value: Any) -> ValueType:
    """A list must have an item."""
    return type_of_item(value[0]).as_list if isinstance(value, tuple) else type_of_item(value)


def has_type(value: Any, value_type: ValueType) -> bool:
    if isinstance(value, tuple):
        return value_type.is_list and all(type_of_item(item) == value_type.item for item in value[:1])
    return type_of_item(value) == value_type


def within_limits(value: Any) -> Any:
    """Raises `RunFailed`. A fraction is rounded, so that 0.1 + 0.2 is 0.3."""
    if type(value) in (int, float):
        if not abs(value) <= MAX_NUMBER:
            raise RunFailed(failures.NUMBER_TOO_LARGE)
        rounded = round(value, DECIMALS)
        return int(rounded) if rounded == int(rounded) else rounded
    if isinstance(value, datetime) and not FIRST_YEAR <= value.year <= LAST_YEAR:
        raise RunFailed(failures.NUMBER_TOO_LARGE)
    if isinstance(value, timedelta) and abs(value) > MAX_DURATION:
        raise RunFailed(failures.NUMBER_TOO_LARGE)
    if isinstance(value, str) and len(value) > MAX_TEXT:
        raise RunFailed(failures.TEXT_TOO_LONG, limit=MAX_TEXT)
    items = value if isinstance(value, tuple) else ()
    if len(items) > MAX_ITEMS or sum(len(item) for item in items if isinstance(item, str)) > MAX_TEXT_IN_LIST:
        raise RunFailed(failures.LIST_FULL, items=MAX_ITEMS, characters=MAX_TEXT_IN_LIST)
    return value


def as_number(value: Any) -> float | None:
    """What it is sorted by: a date's timestamp, and a duration's seconds. None for a type that has no order."""
    if isinstance(value, datetime):
        return value.timestamp()
    if isinstance(value, timedelta):
        return value.total_seconds()
    return value if type(value) in (int, float) else None


def from_number(value_type: ValueType, number: float) -> Any:
    if value_type == ValueType.DATE:
        return datetime.fromtimestamp(round(number), UTC)
    return timedelta(seconds=round(number)) if value_type == ValueType.DURATION else within_limits(number)


def to_json(value: Any) -> Any:
    """An id is a string, as everywhere in the API."""
    if isinstance(value, tuple):
        return [to_json(item) for item in value]
    if isinstance(value, Mention):
        return str(value.id)
    if isinstance(value, MessageRef):
        return f"{value.channel_id}/{value.id}"
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return round(value.total_seconds()) if isinstance(value, timedelta) else value


def from_json(value_type: ValueType, stored: Any) -> Any:
    if stored is None:
        return None
    if value_type.is_list:
        item_type = value_type.item
        return tuple(from_json(item_type, item) for item in stored)
    if value_type in MENTION_TYPES:
        return Mention.of(value_type, stored)
    if value_type == ValueType.MESSAGE:
        channel_id, message_id = stored.split("/")
        return MessageRef(int(message_id), int(channel_id))
    if value_type == ValueType.DATE:
        return datetime.fromisoformat(stored)
    return timedelta(seconds=stored) if value_type == ValueType.DURATION else stored
