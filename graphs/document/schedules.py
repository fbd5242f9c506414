"""A schedule is stored as five cron fields and a time zone, and shown in words."""

import re
from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from django.utils.dates import MONTHS, WEEKDAYS
from django.utils.translation import gettext as _

from graphs.document.fields import BadValue, Field
from graphs.document.scope import Scope
from tomori.servers.timezones import timezone_named

MAX_SCHEDULES = 25
EXAMPLE_START = datetime(2030, 1, 1, tzinfo=UTC)


def next_time(cron: str, zone: ZoneInfo, after: datetime) -> datetime:
    """A time of day that the clocks skip fires just after the jump, and one that they repeat fires once."""
    times = (each.astimezone(UTC) for each in CronSim(cron, after.astimezone(zone)))
    return next(each for each in times if each > after)


def latest_time(cron: str, zone: ZoneInfo, due_at: datetime, now: datetime) -> datetime:
    """The last of its times from `due_at` up to now."""
    times = CronSim(cron, (now + timedelta(seconds=1)).astimezone(zone), reverse=True)
    return max(due_at, next(at for each in times if (at := each.astimezone(UTC)) <= now))


def schedule_in_words(cron: str) -> str:
    minute, hour, day, month, weekday = cron.split()
    if (day, month, weekday) == ("*", "*", "*") and hour == "*" and minute.isdigit():
        return _("every hour, at minute %(minute)d") % {"minute": int(minute)}
    if not (minute.isdigit() and hour.isdigit()):
        return CronSim(cron, EXAMPLE_START).explain()
    at = {"time": f"{time(int(hour), int(minute)):%H:%M}"}
    if (day, month, weekday) == ("*", "*", "*"):
        return _("every day at %(time)s") % at
    if (day, month) == ("*", "*") and re.fullmatch("[0-7](,[0-7])*", weekday):
        days = ", ".join(str(WEEKDAYS[(int(each) - 1) % 7]) for each in weekday.split(","))
        return _("every %(days)s at %(time)s") % {**at, "days": days}
    if (day, month, weekday) == ("L", "*", "*"):
        return _("on the last day of every month at %(time)s") % at
    if day.isdigit() and (month, weekday) == ("*", "*"):
        return _("on day %(day)d of every month at %(time)s") % {**at, "day": int(day)}
    if day.isdigit() and month.isdigit() and weekday == "*":
        return _("every year on %(day)d %(month)s at %(time)s") % {**at, "day": int(day), "month": MONTHS[int(month)]}
    return CronSim(cron, EXAMPLE_START).explain()


class CronField(Field[str]):
    kind = "cron"

    def clean(self, value: Any, scope: Scope) -> str:
        parts = value.upper().split() if isinstance(value, str) and len(value) <= 100 else []
        try:
            if len(parts) == 5 and next(CronSim(" ".join(parts), EXAMPLE_START), None):
                return " ".join(parts)
        except CronSimError:
            pass
        raise BadValue("invalid", _("Give a time that comes, as five cron fields: 0 9 * * 1 is Mondays at 09:00."))

    def show(self, stored: Any, scope: Scope) -> str:
        try:
            return schedule_in_words(self.clean(stored, scope))
        except BadValue:
            return str(stored)


class TimezoneField(Field[str]):
    kind = "timezone"

    def clean(self, value: Any, scope: Scope) -> str:
        if not (name := timezone_named(str(value))):
            raise BadValue("invalid", _("Give a time zone such as Europe/Paris."))
        return name
