"""An uploaded file waits in the database, where any process can preview it, apply it and undo it."""

import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace

from django.db import connection
from django.utils.translation import gettext as _

from graphs.cards.actions import GiveRole
from graphs.document.curves import MAX_LEVEL, MAX_XP, PRESETS, Curve
from graphs.levels.activity import names_of
from graphs.levels.models import XpImport
from graphs.levels.rewards import reward_roles_of
from graphs.levels.role_table import Reward
from graphs.levels.settings_shape import curve_settings
from graphs.levels.transfer.extras import Json, extras_in
from graphs.levels.transfer.several_files import NamedFile, read_xp_files
from graphs.levels.xp import settings_of
from graphs.runtime.versions import reward_graph_of, scope_of
from tomori.core import bulk
from tomori.core.database import chunks
from tomori.core.text import shorten, storable
from tomori.servers.models import Server
from tomori.teams.models import User

ROWS_AT_ONCE = 100_000
EXAMPLES = 10
# The first is the file's curve, unless that would move a member who is not in the file.
AUTO_CURVE, FILE_CURVE, OWN_CURVE = "auto", "file", "keep"
CURVE_CHOICES = [AUTO_CURVE, FILE_CURVE, OWN_CURVE, *PRESETS]


@dataclass(frozen=True)
class Choices:
    mode: str = XpImport.Mode.REPLACE
    curve: str = AUTO_CURVE
    rewards: bool = True
    settings: bool = False
    other_server: bool = False


def stage_files(server: Server, files: Iterable[NamedFile], *, by: User | None) -> XpImport:
    joined = read_xp_files(files, server.pk)
    extras, xp = extras_in(joined.contents, settings_of(server)), joined.contents.members.xp
    extras.notes[:0] = joined.notes
    bots = server.members.filter(is_bot=True).values_list("account_id", flat=True)
    left_out = [xp.pop(account_id) for account_id in bots if account_id in xp]
    staged = server.xp_imports.create(
        file_name=storable(shorten(joined.name, 200)),
        uploaded_by=by,
        extras=asdict(extras),
        members=len(xp),
        bots=len(left_out),
    )
    for ids in chunks(sorted(xp), ROWS_AT_ONCE):
        bulk.execute(
            f"""INSERT INTO levels_importedxp (source_id, account_id, xp)
            SELECT %s, account_id, xp FROM {bulk.given("account_id", "xp")}""",
            staged.pk,
            bulk.packed((account_id, xp[account_id]) for account_id in ids),
        )
        if len(ids) == ROWS_AT_ONCE:
            let_others_write()
    for ids in chunks(sorted(joined.contents.members.hidden), 10_000):
        staged.rows.filter(account_id__in=ids).update(hides=True)
    staged.state = XpImport.State.READY
    staged.save()
    return staged


def let_others_write() -> None:
    """SQLite has one writer and no queue for it: whoever waits just looks again, every 100 ms at the slowest."""
    if connection.vendor == "sqlite":
        time.sleep(0.11)


def next_rows(staged: XpImport, after: int, count: int) -> tuple[int, int]:
    """How many rows follow this account, up to `count`, and the last account among them."""
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT count(*), coalesce(max(account_id), 0) FROM (SELECT account_id FROM levels_importedxp
            WHERE source_id = %s AND account_id > %s ORDER BY account_id LIMIT %s) AS following""",
            [staged.pk, after, count],
        )
        found, last = cursor.fetchone()
        return found, last


def id_ranges(staged: XpImport) -> Iterator[tuple[int, int]]:
    after = 0
    while last := next_rows(staged, after, ROWS_AT_ONCE)[1]:
        yield after, last
        after = last


def delete_import(staged: XpImport) -> None:
    for after, last in id_ranges(staged):
        if after:
            let_others_write()
        staged.rows.filter(account_id__lte=last).delete()
    staged.delete()


def with_curve_decided(staged: XpImport, choices: Choices) -> Choices:
    if choices.curve != AUTO_CURVE:
        return choices
    settings = settings_of(staged.server)
    old = settings.curve
    vars(settings).update(staged.extras["curve"])
    moves_others = settings.curve != old and any(_others_moving(staged, old, settings.curve))
    return replace(choices, curve=OWN_CURVE if moves_others else FILE_CURVE)


def is_from_other_server(staged: XpImport) -> bool:
    return bool(staged.extras.get("from_other_server"))


def new_settings(staged: XpImport, choices: Choices) -> Json:
    """The fields of `LevelSettings` that the import would set, once the curve is decided."""
    curves = {FILE_CURVE: staged.extras["curve"], OWN_CURVE: {}}
    curve = curves[choices.curve] if choices.curve in curves else curve_settings(PRESETS[choices.curve])
    return {**curve, **(staged.extras["settings"] if choices.settings else {})}


def sort_rewards(staged: XpImport) -> list[tuple[Reward, str]]:
    """Each of the file's role rewards, with the reason if it will be left out."""
    scope, present = scope_of(reward_graph_of(staged.server)), reward_roles_of(staged.server).first_levels

    def obstacle(role_id: int) -> str:
        """A warning is one too, since nobody reads it here before the reward is live."""
        if scope.snapshot.is_known and role_id not in scope.snapshot.roles:
            return _("This server has no such role.")
        return next((each.message for each in GiveRole.role.check(role_id, scope)), "")

    def reason(reward: Reward) -> str:
        if not 1 <= reward.level <= MAX_LEVEL:
            return _("Rewards start at level 1 and end at level %(level)d.") % {"level": MAX_LEVEL}
        if reward.role_id in present:
            return _("It is a level reward already.")
        return obstacle(reward.role_id)

    rewards = [Reward(**each) for each in staged.extras["rewards"]]
    # A role that is not given is not taken either: whoever has it was given it by hand.
    return [
        (replace(reward, replaces=[role for role in reward.replaces if not obstacle(role)]), reason(reward))
        for reward in rewards
    ]


@dataclass(frozen=True)
class Example:
    account_id: int
    name: str
    old_xp: int
    old_level: int
    xp: int
    level: int


@dataclass(frozen=True)
class Preview:
    """`others_moved` are not in the file, but a new curve gives them another level."""

    up: int
    down: int
    same: int
    others_moved: int
    examples: list[Example]


def preview_import(staged: XpImport, choices: Choices) -> Preview:
    settings = settings_of(staged.server)
    old_curve = settings.curve
    vars(settings).update(new_settings(staged, choices))
    new_curve, adds = settings.curve, choices.mode == XpImport.Mode.ADD
    old_totals, new_totals, moves = old_curve.totals, new_curve.totals, Counter[int]()
    for after, last in id_ranges(staged):
        moves.update(
            bisect_right(new_totals, xp + old * adds) - bisect_right(old_totals, old)
            for old, xp in _old_and_new(staged, after, last)
        )
    top = list(staged.rows.order_by("-xp", "account_id").values_list("account_id", "xp")[:EXAMPLES])
    ids = [account_id for account_id, _xp in top]
    names, held = names_of(staged.server, ids), staged.server.xp.filter(account_id__in=ids)
    had, examples = dict(held.values_list("account_id", "xp")), []
    for account_id, xp in top:
        old = had.get(account_id, 0)
        new = min(xp + old * adds, MAX_XP)
        levels = old_curve.level_at(old), new_curve.level_at(new)
        examples.append(Example(account_id, names.get(account_id, ""), old, levels[0], new, levels[1]))
    return Preview(
        up=sum(count for move, count in moves.items() if move > 0),
        down=sum(count for move, count in moves.items() if move < 0),
        same=moves[0],
        others_moved=sum(_others_moving(staged, old_curve, new_curve)) if new_curve != old_curve else 0,
        examples=examples,
    )


def _old_and_new(staged: XpImport, after: int, last: int) -> list[list[int]]:
    return bulk.select(
        "coalesce(stored.xp, 0), imported.xp",
        """levels_importedxp AS imported
        LEFT JOIN levels_memberxp AS stored ON stored.account_id = imported.account_id AND stored.server_id = %s
        WHERE source_id = %s AND imported.account_id > %s AND imported.account_id <= %s""",
        staged.server_id,
        staged.pk,
        after,
        last,
    )


def _others_moving(staged: XpImport, old: Curve, new: Curve) -> Iterator[bool]:
    others = staged.server.xp.exclude(account_id__in=staged.rows.values("account_id"))
    return (old.level_at(xp) != new.level_at(xp) for xp in others.values_list("xp", flat=True).iterator(10_000))
