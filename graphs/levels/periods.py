"""The weeks and months of the leaderboards, as numbers. They follow the server's time zone."""

from datetime import date

from django.utils import timezone

from tomori.servers.models import Server


def today_in(server: Server) -> date:
    return timezone.now().astimezone(server.zone).date()


def week_of(day: date) -> int:
    """A week starts on Monday."""
    return (day.toordinal() - 1) // 7


def month_of(day: date) -> int:
    return day.year * 12 + day.month
