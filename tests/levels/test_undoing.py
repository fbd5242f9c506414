"""An undo takes back what its import did, and nothing that someone did afterwards."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from graphs.document.curves import MEE6
from graphs.levels.models import XpImport
from tests.support.graphs import save
from tests.support.levels import REPLACING, polaris, preview, rows, run_sync


def undo(levels, path):
    levels.finish(response := levels.api.post(f"{path}undo/"))
    return response.json()


def live_graph(levels):
    return levels.api.get(f"servers/{levels.server.pk}/reward-graph/").json()["graph"]


def test_a_total_set_by_hand_stays_and_xp_given_by_hand_is_kept_on_top(levels, api, discord):
    first, second = (levels.bring(rows(levels, Wren=xp, Fox=xp, Moth=xp)) for xp in (9000, 20_000))
    api.put(f"{levels.path}members/{levels.id('Wren')}/", {"xp": 4200})
    discord.command("Otter", "xp give", member=levels.id("Fox"), amount=5)
    for path, xp in ((second, 9000), (first, 0)):
        undo(levels, path)
        assert [levels.xp(name) for name in ("Wren", "Fox", "Moth")] == [4200, xp + 5, xp]


def test_a_rule_changed_after_the_import_stays_and_the_rest_go_back(levels, api):
    veteran, regular, newcomer = map(levels.role, ("Veteran", "Regular", "Newcomer"))
    before = levels.configure(role_multipliers={veteran: 3}, no_xp_channels=[levels.channel("rules")])
    path = levels.bring(polaris(levels), settings=True)
    no_xp = [levels.channel("wordle"), levels.channel("general")]
    levels.configure(cooldown_seconds=45, role_multipliers={regular: 1.5, newcomer: 2}, no_xp_channels=no_xp)
    assert "changed after the import" in undo(levels, path)["notes"][0]
    assert api.get(levels.path).json() == before | {
        "cooldown_seconds": 45,
        "role_multipliers": {veteran: 3, newcomer: 2},
        "no_xp_channels": [levels.channel("general"), levels.channel("rules")],
    }


def test_a_curve_or_a_range_changed_after_the_import_stays_whole(levels, api):
    path = levels.bring(polaris(levels), settings=True)
    changed = levels.configure(curve_rounding=7, xp_min=60)
    undo(levels, path)
    names = ["curve_coefficients", "curve_rounding", "xp_min", "xp_max"]
    assert [api.get(levels.path).json()[name] for name in names] == [changed[name] for name in names]


def test_an_import_from_before_the_upgrade_is_undone_in_the_same_way(levels, api):
    before = api.get(levels.path).json()
    path = levels.bring(polaris(levels), settings=True)
    levels.configure(cooldown_seconds=45)
    XpImport.objects.update(settings_after={}, applied_at=None)
    migration = import_module("graphs.levels.migrations.0003_undo_records")
    migration.fill_in_earlier_imports(apps, SimpleNamespace(connection=connection))
    undo(levels, path)
    assert api.get(levels.path).json() == before | {"cooldown_seconds": 45}


def test_a_card_linked_after_the_import_keeps_what_leads_to_it(levels, api):
    path, graph = levels.bring(polaris(levels)), live_graph(levels)
    graph["cards"].append({"id": "c99", "type": "send_dm", "fields": {"text": "Welcome"}})
    graph["links"].append({"from": "c2", "port": "next", "to": "c99"})
    graph["cards"][2]["position"] = {"x": 5, "y": 5}
    save(api, levels.server, graph)
    assert undo(levels, path)["notes"] == [
        "The reward at “Level reached: 2” stays, because its cards were edited or linked after the import."
    ]
    left = live_graph(levels)
    assert ([card["id"] for card in left["cards"]], len(left["links"])) == (["c1", "c2", "c99"], 2)


def test_roles_that_were_synced_after_an_import_can_be_put_back(levels, api, discord):
    save(api, levels.server, REPLACING)
    levels.put_at("Fox", 5)
    before = {name: levels.roles_of(name) for name in ("Wren", "Moth", "Fox")}
    assert "Regular" in before["Moth"]
    path = levels.bring(rows(levels, Wren=MEE6.xp_for(10), Moth=MEE6.xp_for(20)))
    run_sync(levels)
    discord.settle()
    assert ("Regular" in levels.roles_of("Wren"), "Regular" in levels.roles_of("Moth")) == (True, False)
    undone = undo(levels, path)["id"]
    run_sync(levels, undone_import=undone)
    discord.settle()
    # Fox had earned theirs without the import.
    assert {name: levels.roles_of(name) for name in before} == before | {"Fox": before["Fox"] | {"Newcomer"}}
    assert api.get(f"{levels.path}role-sync/preview/", {"undone_import": undone}).json()["members"] == 0


def test_the_preview_shows_each_rule_with_its_old_and_new_value(levels):
    levels.configure(role_multipliers={levels.role("Veteran"): 3}, no_xp_channels=[levels.channel("rules")])
    assert [tuple(each.values()) for each in preview(levels, polaris(levels))["rule_changes"]] == [
        ("Least XP per message", "10", "50"),
        ("Most XP per message", "10", "100"),
        ("Cooldown in seconds", "0", "30"),
        ("@Veteran", "×3", "No rule"),
        ("@Regular", "No rule", "×1.5"),
        ("#rules", "No XP", "No rule"),
        ("#wordle", "No rule", "No XP"),
    ]
