from datetime import timedelta
from random import Random
from types import SimpleNamespace

import pytest

from graphs.levels import periods, ranks
from graphs.levels.boards import current_board, ranked
from graphs.levels.hiding import hide_former_members, set_hidden
from graphs.levels.periods import Period
from graphs.levels.standings import leaderboard_page, rank_in
from graphs.levels.xp import add_xp, set_xp
from tomori.accounts.export_and_erasure import erase_account
from tomori.discord.events import Member


@pytest.mark.parametrize("period", Period.values)
def test_places_from_the_counts_of_bands_stay_exact_through_every_change(levels, server, monkeypatch, period):
    monkeypatch.setattr(ranks, "COUNTED_DIRECTLY", 2)
    dice, ids, used_bands = Random(1), [10**17 + number for number in range(12)], 0
    levels.configure(xp_min=1, xp_max=400)

    def some_xp():
        return dice.choice([0, 1, 33, 34, 1000, 1001, dice.randrange(10**6)])

    def chat(*account_ids):
        levels.hear(*(levels.message("Wren", author={"id": str(each)}) for each in account_ids))

    def pass_sixteen_days():
        then = periods.timezone.now() + timedelta(days=16)
        monkeypatch.setattr(periods, "timezone", SimpleNamespace(now=lambda: then))
        chat(*ids[3:])

    imports = []
    changes = [
        lambda: set_xp(server, dice.choice(ids), some_xp()),
        lambda: add_xp(server, str(dice.random()), Member(dice.choice(ids)), 500),
        lambda: chat(*dice.choices(ids, k=5)),
        lambda: set_hidden(server, dice.choice(ids), hidden=dice.random() < 0.7),
    ] * 3 + [
        lambda: hide_former_members(server) and chat(*ids[:8]),
        pass_sixteen_days,
        lambda: erase_account(dice.choice(ids)),
        lambda: imports.append(levels.bring([{"id": str(each), "xp": some_xp()} for each in dice.sample(ids, 6)])),
        lambda: imports and levels.finish(levels.api.post(f"{imports.pop()}undo/")),
    ]
    for step in range(70):
        dice.choice(changes)()
        used_bands += server.xp_bands.filter(**current_board(server, period)._asdict()).exists()
        in_order = list(ranked(server, current_board(server, period)).values_list("account_id", flat=True))
        pages = [leaderboard_page(server, number, size=3, period=period) for number in range(1, 6)]
        assert [each.account_id for page in pages for each in page.standings] == in_order, step
        assert [rank_in(server, period, each) for each in in_order] == list(range(1, len(in_order) + 1)), step
        assert server.xp_bands.values("period_number").distinct().count() <= 1
    assert used_bands > 15
