"""Ranks and the leaderboards. Each reads only its board's index, and only as far down as it is asked."""

import re
from dataclasses import dataclass

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from graphs.document.curves import Curve
from graphs.levels.activity import names_of
from graphs.levels.boards import current_board
from graphs.levels.models import MemberXp
from graphs.levels.periods import Period
from graphs.levels.ranks import accounts_from, rank_of
from graphs.levels.xp import settings_of
from tomori.servers.members import find_members
from tomori.servers.models import Server
from tomori.web.api import MAX_ID


@dataclass(frozen=True)
class Standing:
    """`rank` is None without XP or while hidden, and `xp_of_level` is 0 at the highest level.

    `name` is empty after leaving, and `former_name` is then the last one that the bot saw, if any.
    """

    account_id: int
    name: str
    rank: int | None
    xp: int
    level: int
    xp_into_level: int
    xp_of_level: int
    period_xp: int = 0
    former_name: str = ""
    hidden: bool = False


@dataclass(frozen=True)
class Page:
    standings: list[Standing]
    has_more: bool


def standing_of(server: Server, account_id: int) -> Standing:
    row = server.xp.filter(account_id=account_id).first() or MemberXp(account_id=account_id)
    rank = rank_of(server, account_id, row.xp) if row.xp and not row.hidden else None
    return _standing(settings_of(server).curve, row, names_of(server, [account_id]), rank, row.xp)


def rank_in(server: Server, period: str, account_id: int) -> int | None:
    board = current_board(server, period)
    # Not asked of the board, whose index would be read from the top in search of the account.
    row = MemberXp.objects.filter(server=server, account_id=account_id).first()
    xp = getattr(row, board.xp_field, 0)
    if not xp or not board.rows(server).filter(**{board.xp_field: xp}, account_id=account_id).exists():
        return None
    return rank_of(server, account_id, xp, board)


def leaderboard_page(server: Server, number: int, *, size: int, period: str = Period.ALL_TIME) -> Page:
    board, start = current_board(server, period), (number - 1) * size
    ids = accounts_from(server, board, start, size + 1)
    return _page(server, ids, size, first_rank=start + 1, field=board.xp_field)


def hidden_page(server: Server, number: int, *, size: int) -> Page:
    start, hidden = (number - 1) * size, server.xp.filter(hidden__in=[True]).order_by("-xp", "account_id")
    return _page(server, list(hidden.values_list("account_id", flat=True)[start : start + size + 1]), size)


def _page(server: Server, ids: list[int], size: int, *, first_rank: int = 0, field: str = "xp") -> Page:
    curve, names = settings_of(server).curve, names_of(server, ids)
    rows = {row.account_id: row for row in server.xp.filter(account_id__in=ids)}
    standings = [
        _standing(curve, row, names, first_rank + place if first_rank else None, getattr(row, field))
        for place, account_id in enumerate(ids[:size])
        if (row := rows.get(account_id))
    ]
    return Page(standings, has_more=len(ids) > size)


def search_page(server: Server, text: str, number: int, *, size: int) -> Page:
    """By name or id. Someone who has left is found only by id."""
    start, text = (number - 1) * size, text.strip().removesuffix(">").removeprefix("<@")
    if (
        re.fullmatch("[0-9]{15,19}", text)
        and int(text) <= MAX_ID
        and (found_by_id := standing_of(server, int(text))).xp
    ):
        return Page([found_by_id][start:], has_more=False)
    xp = Coalesce(Subquery(server.xp.filter(account_id=OuterRef("account_id")).values("xp")), 0)
    found = find_members(server, text).order_by(xp.desc(), "account_id")
    ids = list(found.values_list("account_id", flat=True)[start : start + size + 1])
    return Page([standing_of(server, each) for each in ids[:size]], has_more=len(ids) > size)


def _standing(curve: Curve, row: MemberXp, names: dict[int, str], rank: int | None, period_xp: int) -> Standing:
    level, name = curve.level_at(row.xp), names.get(row.account_id, "")
    floor = curve.xp_for(level)
    return Standing(
        account_id=row.account_id,
        name=name,
        former_name="" if name else row.former_name,
        hidden=row.hidden,
        rank=rank,
        xp=row.xp,
        period_xp=period_xp,
        level=level,
        xp_into_level=row.xp - floor,
        xp_of_level=curve.xp_for(level + 1) - floor,
    )
