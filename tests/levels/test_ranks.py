from random import Random

from graphs.levels import ranks
from graphs.levels.hiding import hide_former_members, set_hidden
from graphs.levels.standings import ranked, standing_of
from graphs.levels.xp import add_xp, set_xp
from tomori.accounts.export_and_erasure import erase_account
from tomori.discord.events import Member


def test_ranks_from_the_counts_of_bands_stay_exact_through_every_kind_of_change(levels, server, monkeypatch):
    monkeypatch.setattr(ranks, "COUNTED_DIRECTLY", 2)
    dice, ids, used_bands = Random(1), [10**17 + number for number in range(12)], 0
    levels.configure(xp_min=1, xp_max=400)

    def some_xp():
        return dice.choice([0, 1, 33, 34, 1000, 1001, dice.randrange(10**6)])

    def chat(*account_ids):
        levels.hear(*(levels.message("Wren", author={"id": str(each)}) for each in account_ids))

    imports = []
    changes = [
        lambda: set_xp(server, dice.choice(ids), some_xp()),
        lambda: add_xp(server, str(dice.random()), Member(dice.choice(ids)), 500),
        lambda: chat(*dice.choices(ids, k=5)),
        lambda: set_hidden(server, dice.choice(ids), hidden=dice.random() < 0.7),
    ] * 3 + [
        lambda: hide_former_members(server) and chat(*ids[:8]),
        lambda: erase_account(dice.choice(ids)),
        lambda: imports.append(levels.bring([{"id": str(each), "xp": some_xp()} for each in dice.sample(ids, 6)])),
        lambda: imports and levels.finish(levels.api.post(f"{imports.pop()}undo/")),
    ]
    for step in range(70):
        dice.choice(changes)()
        used_bands += server.xp_bands.exists()
        in_order = list(ranked(server).values_list("account_id", flat=True))
        assert [standing_of(server, each).rank for each in in_order] == list(range(1, len(in_order) + 1)), step
    assert used_bands > 15
