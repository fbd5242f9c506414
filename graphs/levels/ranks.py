"""Places on a leaderboard. On a large one, a count for each narrow band of XP saves counting everyone above a place.

The counts exist only once a place has needed them. Whoever writes XP holds the server's lock, and either does so inside
`updating_bands` or drops the counts.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import pairwise

from django.db import transaction
from django.db.models import QuerySet, Sum

from graphs.document.curves import MAX_XP
from graphs.levels.boards import ALL_TIME, Board, ranked
from graphs.levels.models import MemberXp, XpBand, XpImport
from graphs.levels.periods import Period
from tomori.core import bulk
from tomori.servers.configuration import Configuration, lock_server
from tomori.servers.models import Server
from tomori.servers.revisions import replace_revision

# Counting this many members takes a few milliseconds.
COUNTED_DIRECTLY = 20_000


def _band_starts() -> list[int]:
    """Each band is a thirty-second wider than the one before."""
    starts = [1]
    while starts[-1] <= MAX_XP:
        starts.append(starts[-1] + 1 + starts[-1] // 32)
    return starts


STARTS = _band_starts()


def _start_of_band(xp: int) -> int:
    return STARTS[bisect_right(STARTS, xp) - 1]


def _bands(server: Server, board: Board) -> QuerySet[XpBand]:
    return server.xp_bands.filter(**board._asdict())


def rank_of(server: Server, account_id: int, xp: int, board: Board = ALL_TIME) -> int:
    """Of two members with the same XP, the older account is ahead."""
    # Not `ranked`: given a second lower bound, SQLite may read the whole board.
    rows, field = board.rows(server), board.xp_field
    next_start, above = STARTS[bisect_right(STARTS, xp)], rows.filter(**{f"{field}__gt": xp})
    in_higher_bands = _bands(server, board).filter(start__gte=next_start).aggregate(members=Sum("members"))["members"]
    # Separate ranges of the index. Joined by OR, they would make the database read the whole server.
    ahead = rows.filter(**{field: xp}, account_id__lt=account_id).count()
    if in_higher_bands is not None:
        return 1 + ahead + int(in_higher_bands) + above.filter(**{f"{field}__lt": next_start}).count()
    if (higher := above.count()) > COUNTED_DIRECTLY:
        _count_bands(server, board)
    return 1 + ahead + higher


def accounts_from(server: Server, board: Board, skipped: int, count: int) -> list[int]:
    """The ids of the `count` members who follow the first `skipped`."""
    rows, is_far_down = ranked(server, board), skipped > COUNTED_DIRECTLY
    bands = list(_bands(server, board).order_by("-start").values_list("start", "members")) if is_far_down else []
    below = None
    for start, members in bands:
        if members > skipped:
            break
        skipped, below = skipped - members, start
    if below:
        rows = rows.filter(**{f"{board.xp_field}__lt": below})
    # The rows that are still skipped are read from the index alone.
    ids = list(rows.values_list("account_id", flat=True)[skipped : skipped + count])
    if ids and is_far_down and not bands:
        _count_bands(server, board)
    return ids


def _count_bands(server: Server, board: Board) -> None:
    # An import would drop them again at its next step.
    if server.xp_imports.filter(state__in=[XpImport.State.APPLYING, XpImport.State.UNDOING]).exists():
        return
    of_period = "".join(f" AND {name} = %s" for name in board.conditions)
    with transaction.atomic():
        lock_server(server.pk)
        if _bands(server, board).exists():
            return
        # Those of an earlier week or month.
        server.xp_bands.filter(period=board.period).delete()
        bulk.execute(
            f"""INSERT INTO levels_xpband (server_id, period, period_number, start, members)
            SELECT %s, %s, %s, low, (SELECT count(*) FROM levels_memberxp
            WHERE server_id = %s AND hidden = false{of_period} AND {board.xp_field} >= low AND {board.xp_field} < high)
            FROM {bulk.given("low", "high")}""",
            *(server.pk, board.period.value, board.period_number),
            *(server.pk, *board.conditions.values()),
            bulk.packed(pairwise(STARTS)),
        )
        replace_revision([server.pk])


def _boards_with_bands(server: Server) -> list[Board]:
    stored = server.xp_bands.values_list("period", "period_number").distinct()
    return [Board(Period(period), number) for period, number in stored]


@contextmanager
def updating_bands(*changed: tuple[Configuration, Collection[int]]) -> Iterator[None]:
    """Around a change to XP or to who is hidden. Takes each server with the ids of the members who change."""
    before = [(each, ids, _in_bands(each, ids)) for each, ids in changed if each.get(_boards_with_bands)]
    yield
    for configuration, account_ids, were_in in before:
        moves = _in_bands(configuration, account_ids)
        moves.subtract(were_in)
        for board in configuration.get(_boards_with_bands):
            if moved := [(start, count) for (on, start), count in moves.items() if count and on == board]:
                bulk.execute(
                    f"""UPDATE levels_xpband SET members = members + given.moved FROM {bulk.given("low", "moved")}
                    WHERE server_id = %s AND period = %s AND period_number = %s AND start = given.low""",
                    bulk.packed(moved),
                    *(configuration.server.pk, board.period.value, board.period_number),
                )


def _in_bands(configuration: Configuration, account_ids: Collection[int]) -> Counter[tuple[Board, int]]:
    """How many of these members each band has, by its board and its start."""
    boards = configuration.get(_boards_with_bands)
    rows = bulk.select(
        ", ".join(board.xp_sql for board in boards),
        f"""{bulk.given("wanted")} CROSS JOIN levels_memberxp
        WHERE server_id = %s AND account_id = wanted AND NOT hidden""",
        bulk.packed(zip(account_ids)),
        configuration.server.pk,
    )
    return Counter((board, _start_of_band(xp)) for row in rows for board, xp in zip(boards, row, strict=True) if xp)


def drop_bands(server_id: int) -> None:
    XpBand.objects.filter(server=server_id).delete()


@transaction.atomic
def delete_xp(rows: QuerySet[MemberXp]) -> None:
    for server_id in sorted(set(rows.values_list("server", flat=True))):
        lock_server(server_id)
        drop_bands(server_id)
    rows.delete()
