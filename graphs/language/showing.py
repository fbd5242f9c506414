"""A value as plain text."""

from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any, Self
from zoneinfo import ZoneInfo

from django.utils.formats import date_format

from graphs.document.durations import in_words
from graphs.document.values import MAX_TEXT, Mention, MessageRef, ValueType
from graphs.language.facts import MEMBER, SNAPSHOT, TIMEZONE, Facts
from tomori.core.text import shorten

MAX_ITEMS_SHOWN = 100


class RelativeTime(str):
    """Text that Discord can draw as "in 5 minutes". Where it cannot, this is the date itself."""

    moment: datetime

    @classmethod
    def of(cls, moment: datetime, zone: ZoneInfo) -> Self:
        text = cls(date_in_words(moment, zone))
        text.moment = moment
        return text


def is_midnight(moment: datetime, zone: ZoneInfo) -> bool:
    return moment.astimezone(zone).time() == time()


def date_in_words(moment: datetime, zone: ZoneInfo) -> str:
    return date_format(moment.astimezone(zone), "DATE_FORMAT" if is_midnight(moment, zone) else "DATETIME_FORMAT")


def as_text(value: Any, facts: Facts) -> str:
    """A member, role or channel by its name, and a number with no exponent."""
    if isinstance(value, Mention):
        return value.name or _name_of(value, facts)
    if isinstance(value, MessageRef):
        return value.link(facts[SNAPSHOT].server.pk)
    if isinstance(value, tuple):
        return shorten(", ".join(as_text(item, facts) for item in first_items(value)), MAX_TEXT)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return date_in_words(value, facts[TIMEZONE])
    if isinstance(value, timedelta):
        return in_words(round(value.total_seconds()))
    return format(Decimal(str(value)), "f") if isinstance(value, float) else "" if value is None else str(value)


def first_items(items: tuple[Any, ...]) -> tuple[Any, ...]:
    return items if len(items) <= MAX_ITEMS_SHOWN else (*items[:MAX_ITEMS_SHOWN], "…")


def _name_of(mention: Mention, facts: Facts) -> str:
    if mention.type == ValueType.MEMBER:
        member = facts[MEMBER.for_account(mention.id)]
        return member.name if member and member.name else str(mention.id)
    snapshot = facts[SNAPSHOT]
    return snapshot.role_name(mention.id) if mention.type == ValueType.ROLE else snapshot.channel_name(mention.id)
