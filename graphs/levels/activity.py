"""Who earned what, and when. Days are UTC. XP from imports and from /xp is not activity."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Count, Sum
from django.utils import timezone

from tomori.servers.models import Server

DAYS_KEPT = 90


@dataclass(frozen=True)
class Earner:
    """`name` is empty for someone who has left the server."""

    account_id: int
    name: str
    xp: int
    level_ups: int


@dataclass(frozen=True)
class Activity:
    """The totals cover everyone, however few `earners` were asked for."""

    earners: list[Earner]
    members: int
    xp: int
    level_ups: int


@dataclass(frozen=True)
class Day:
    day: date
    xp: int = 0
    members: int = 0
    level_ups: int = 0


def activity_since(server: Server, first_day: date, *, top: int = 10) -> Activity:
    """From the start of that day until now, with those who earned the most first."""
    rows = server.daily_xp.filter(day__gte=first_day)
    members = rows.values("account_id").annotate(earned=Sum("xp"), reached=Sum("level_ups"))
    best = list(members.order_by("-earned", "account_id").values_list("account_id", "earned", "reached")[:top])
    names = names_of(server, [account_id for account_id, _xp, _level_ups in best])
    earners = [Earner(account_id, names.get(account_id, ""), xp, level_ups) for account_id, xp, level_ups in best]
    totals = rows.aggregate(
        people=Count("account_id", distinct=True), earned=Sum("xp", default=0), reached=Sum("level_ups", default=0)
    )
    return Activity(earners, totals["people"], totals["earned"], totals["reached"])


def recent_days(server: Server, count: int) -> list[Day]:
    """Oldest first, ending today, quiet days included."""
    days = [timezone.now().date() - timedelta(days=back) for back in reversed(range(count))]
    sums = server.daily_xp.filter(day__gte=days[0]).values("day")
    found = sums.annotate(earned=Sum("xp"), people=Count("*"), reached=Sum("level_ups"))
    active = {each["day"]: Day(each["day"], each["earned"], each["people"], each["reached"]) for each in found}
    return [active.get(day, Day(day)) for day in days]


def names_of(server: Server, account_ids: Iterable[int]) -> dict[int, str]:
    """Of those who are in the server now."""
    return dict(server.members.filter(account_id__in=account_ids).values_list("account_id", "name"))
