"""The leaderboards' periods. Weeks and months are numbered, and follow the server's time zone."""

from datetime import date

from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tomori.servers.models import Server


class Period(TextChoices):
    ALL_TIME = "all", _("All time")
    MONTH = "month", _("This month")
    WEEK = "week", _("This week")


def today_in(server: Server) -> date:
    return timezone.now().astimezone(server.zone).date()


def week_of(day: date) -> int:
    """A week starts on Monday."""
    return (day.toordinal() - 1) // 7


def month_of(day: date) -> int:
    return day.year * 12 + day.month
