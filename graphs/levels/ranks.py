"""A member's rank. On a large server, a count for each narrow band of XP saves counting everyone above them.

The counts exist only once a rank has needed them. Whoever writes XP holds the server's lock, and either moves members
between bands or drops the counts.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from django.db import transaction
from django.db.models import QuerySet, Sum

from graphs.document.curves import MAX_XP
from graphs.levels import bulk
from graphs.levels.models import MemberXp, XpBand, XpImport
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


def shown(server: Server) -> QuerySet[MemberXp]:
    # For `hidden=False` Django writes NOT hidden, for which SQLite uses no index.
    return server.xp.filter(hidden__in=[False])


def rank_of(server: Server, account_id: int, xp: int) -> int:
    """Of two members with the same XP, the older account is ahead."""
    next_start, above = STARTS[bisect_right(STARTS, xp)], shown(server).filter(xp__gt=xp)
    in_higher_bands = server.xp_bands.filter(start__gte=next_start).aggregate(members=Sum("members"))["members"]
    # Separate ranges of the index. Joined by OR, they would make the database read the whole server.
    ahead = shown(server).filter(xp=xp, account_id__lt=account_id).count()
    if in_higher_bands is not None:
        return 1 + ahead + int(in_higher_bands) + above.filter(xp__lt=next_start).count()
    if (higher := above.count()) > COUNTED_DIRECTLY:
        _count_bands(server)
    return 1 + ahead + higher


def _count_bands(server: Server) -> None:
    # An import would drop them again at its next step.
    if server.xp_imports.filter(state__in=[XpImport.State.APPLYING, XpImport.State.UNDOING]).exists():
        return
    with transaction.atomic():
        lock_server(server.pk)
        if server.xp_bands.exists():
            return
        bulk.execute(
            f"""INSERT INTO levels_xpband (server_id, start, members)
            SELECT %s, low, (SELECT count(*) FROM levels_memberxp
            WHERE server_id = %s AND hidden = false AND xp >= low AND xp < high)
            FROM {bulk.given("low", "high")}""",
            server.pk,
            server.pk,
            bulk.packed(pairwise(STARTS)),
        )
        replace_revision([server.pk])


def _has_bands(server: Server) -> bool:
    return server.xp_bands.exists()


def move_between_bands(configuration: Configuration, changes: Iterable[tuple[int, int]]) -> None:
    """Each change is a member's old and new XP, which counts as 0 while they are hidden."""
    if not configuration.get(_has_bands):
        return
    moves = Counter[int]()
    for old, new in changes:
        moves.subtract([_start_of_band(old)] if old else [])
        moves.update([_start_of_band(new)] if new else [])
    if moved := [(start, count) for start, count in moves.items() if count]:
        bulk.execute(
            f"""UPDATE levels_xpband SET members = members + given.moved FROM {bulk.given("low", "moved")}
            WHERE server_id = %s AND start = given.low""",
            bulk.packed(moved),
            configuration.server.pk,
        )


def drop_bands(server_id: int) -> None:
    XpBand.objects.filter(server=server_id).delete()


@transaction.atomic
def delete_xp(rows: QuerySet[MemberXp]) -> None:
    for server_id in sorted(set(rows.values_list("server", flat=True))):
        lock_server(server_id)
        drop_bands(server_id)
    rows.delete()
