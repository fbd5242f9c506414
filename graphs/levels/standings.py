"""Ranks and the leaderboard. Both read only the leaderboard's index, and only as far down as they are asked."""

import re
from dataclasses import dataclass

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from graphs.document.curves import Curve
from graphs.levels.activity import names_of
from graphs.levels.models import MemberXp
from graphs.levels.ranks import rank_of
from graphs.levels.xp import settings_of, xp_of
from tomori.servers.members import find_members
from tomori.servers.models import Server
from tomori.web.api import MAX_ID


@dataclass(frozen=True)
class Standing:
    """`rank` is None without XP, `name` is empty after leaving, and `xp_of_level` is 0 at the highest level."""

    account_id: int
    name: str
    rank: int | None
    xp: int
    level: int
    xp_into_level: int
    xp_of_level: int


@dataclass(frozen=True)
class Page:
    standings: list[Standing]
    has_more: bool


def ranked(server: Server) -> QuerySet[MemberXp]:
    """Of two members with the same XP, the older account is ahead."""
    return server.xp.filter(xp__gt=0).order_by("-xp", "account_id")


def standing_of(server: Server, account_id: int) -> Standing:
    xp = xp_of(server, account_id)
    rank = rank_of(server, account_id, xp) if xp else None
    name = names_of(server, [account_id]).get(account_id, "")
    return _standing(settings_of(server).curve, account_id, name, rank, xp)


def leaderboard_page(server: Server, number: int, *, size: int) -> Page:
    start = (number - 1) * size
    rows = list(ranked(server).values_list("account_id", "xp")[start : start + size + 1])
    curve, names = settings_of(server).curve, names_of(server, [account_id for account_id, _xp in rows])
    standings = [
        _standing(curve, account_id, names.get(account_id, ""), rank, xp)
        for rank, (account_id, xp) in enumerate(rows[:size], start + 1)
    ]
    return Page(standings, has_more=len(rows) > size)


def search_page(server: Server, text: str, number: int, *, size: int) -> Page:
    """By name or id. No name is kept of someone who left, so they are found by id."""
    start, text = (number - 1) * size, text.strip().removesuffix(">").removeprefix("<@")
    if re.fullmatch("[0-9]{15,19}", text) and int(text) <= MAX_ID and xp_of(server, int(text)):
        return Page([standing_of(server, int(text))][start:], has_more=False)
    xp = Coalesce(Subquery(server.xp.filter(account_id=OuterRef("account_id")).values("xp")), 0)
    found = find_members(server, text).order_by(xp.desc(), "account_id")
    ids = list(found.values_list("account_id", flat=True)[start : start + size + 1])
    return Page([standing_of(server, each) for each in ids[:size]], has_more=len(ids) > size)


def _standing(curve: Curve, account_id: int, name: str, rank: int | None, xp: int) -> Standing:
    level = curve.level_at(xp)
    floor = curve.xp_for(level)
    return Standing(account_id, name, rank, xp, level, xp - floor, curve.xp_for(level + 1) - floor)
