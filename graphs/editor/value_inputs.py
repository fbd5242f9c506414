"""A form field for each type of value, for Test and for correcting a stored value. Each loads as that value."""

import math
from datetime import datetime, timedelta
from typing import Any

from django.utils.translation import gettext as _

from graphs.document.durations import DurationField, read_duration, written
from graphs.document.fields import BadValue, BooleanField, Field, TextField
from graphs.document.scope import Scope
from graphs.document.server_fields import ChannelField, RoleField
from graphs.document.value_fields import ListField
from graphs.document.values import MAX_ITEMS, MAX_NUMBER, MAX_TEXT, Mention, ValueType
from graphs.language.comparing import read_as
from tomori.web.api import MAX_ID


class FractionField(Field[float]):
    kind = "text"

    def __init__(self, label: str, *, low: float = -MAX_NUMBER, high: float = MAX_NUMBER, **options: Any) -> None:
        super().__init__(label, **options)
        self.low, self.high = low, high

    def clean(self, value: Any, scope: Scope) -> float:
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not self.low <= number <= self.high:
            raise BadValue(
                "invalid", _("Enter a number from %(low)s to %(high)s.") % {"low": self.low, "high": self.high}
            )
        return int(number) if number.is_integer() else number


class DateInput(Field[datetime]):
    """In the server's time zone, unless it gives its own."""

    kind = "date"

    def clean(self, value: Any, scope: Scope) -> datetime:
        date: datetime | None = read_as(ValueType.DATE, str(value), scope.snapshot)
        if date is None:
            raise BadValue("invalid", _("Give a date such as 2030-12-25, or 2030-12-25 18:00."))
        return date


class DurationInput(Field[timedelta]):
    kind = DurationField.kind

    def clean(self, value: Any, scope: Scope) -> timedelta:
        if (duration := read_duration(str(value))) is None:
            raise BadValue("invalid", _("Give a whole number and a unit, such as 30m, 12h or 7d, up to ten years."))
        return duration


class RoleInput(RoleField):
    takes_formula = False

    def load(self, stored: Any) -> Any:
        return Mention.of(ValueType.ROLE, stored)


class ChannelInput(ChannelField):
    takes_formula = False

    def load(self, stored: Any) -> Any:
        return Mention.of(ValueType.CHANNEL, stored)


class MemberInput(Field[Mention]):
    kind = "member"

    def clean(self, value: Any, scope: Scope) -> Mention:
        member: Mention | None = read_as(ValueType.MEMBER, str(value), scope.snapshot)
        if member is None or member.id > MAX_ID:
            raise BadValue("invalid", _("Pick a member, or give their id."))
        return member


def stored_input(value_type: ValueType, label: str) -> Field[Any]:
    return input_for_type(value_type, label, MemberInput(label), required=False)


def input_for_type(value_type: ValueType, label: str, member_input: Field[Any], *, required: bool) -> Field[Any]:
    """`member_input` is the field for one member, who is made up in a test and real elsewhere."""
    if value_type.is_list:
        item = input_for_type(value_type.item, label, member_input, required=True)
        return ListInput(label, item, most=MAX_ITEMS, required=required)
    if value_type == ValueType.MEMBER:
        member_input.label, member_input.required = label, required
        return member_input
    if value_type == ValueType.TEXT:
        return TextField(label, max_length=MAX_TEXT, required=required)
    fields: dict[ValueType, type[Field[Any]]] = {
        ValueType.NUMBER: FractionField,
        ValueType.BOOLEAN: BooleanField,
        ValueType.DATE: DateInput,
        ValueType.DURATION: DurationInput,
        ValueType.ROLE: RoleInput,
        ValueType.CHANNEL: ChannelInput,
    }
    return fields[value_type](label, required=required)


class ListInput(ListField):
    def load(self, stored: Any) -> tuple[Any, ...]:
        return tuple(super().load(stored))


def as_input(value: Any, scope: Scope, *, timespec: str = "minutes") -> Any:
    """A value as its field shows it. A made-up member is shown by name."""
    if isinstance(value, tuple):
        return [as_input(item, scope, timespec=timespec) for item in value]
    if isinstance(value, Mention):
        return value.name if value.type == ValueType.MEMBER and value.name else str(value.id)
    if isinstance(value, datetime):
        return value.astimezone(scope.snapshot.server.zone).replace(tzinfo=None).isoformat(timespec=timespec)
    return written(round(value.total_seconds())) if isinstance(value, timedelta) else value
