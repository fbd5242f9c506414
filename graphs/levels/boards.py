"""A leaderboard: the all-time one, or one week's or month's."""

from typing import NamedTuple

from django.db.models import QuerySet

from graphs.levels.models import MemberXp
from graphs.levels.periods import Period, month_of, today_in, week_of
from tomori.servers.models import Server


class Board(NamedTuple):
    period: Period = Period.ALL_TIME
    period_number: int = 0

    @property
    def xp_field(self) -> str:
        return "xp" if self.period == Period.ALL_TIME else f"{self.period}_xp"

    @property
    def conditions(self) -> dict[str, int]:
        """By field of `MemberXp`, the value that the rows of this period have."""
        return {} if self.period == Period.ALL_TIME else {self.period.value: self.period_number}

    def rows(self, server: Server) -> QuerySet[MemberXp]:
        return shown(server).filter(**self.conditions)

    @property
    def xp_sql(self) -> str:
        """A row's XP on this board."""
        if self.period == Period.ALL_TIME:
            return "xp"
        return f"CASE WHEN {self.period} = {self.period_number:d} THEN {self.xp_field} ELSE 0 END"


ALL_TIME = Board()


def current_board(server: Server, period: str) -> Board:
    if period == Period.ALL_TIME:
        return ALL_TIME
    number_of = week_of if period == Period.WEEK else month_of
    return Board(Period(period), number_of(today_in(server)))


def shown(server: Server) -> QuerySet[MemberXp]:
    # For `hidden=False` Django writes NOT hidden, for which SQLite uses no index.
    return server.xp.filter(hidden__in=[False])


def ranked(server: Server, board: Board = ALL_TIME) -> QuerySet[MemberXp]:
    """Of two members with the same XP, the older account is ahead."""
    return board.rows(server).filter(**{f"{board.xp_field}__gt": 0}).order_by(f"-{board.xp_field}", "account_id")
