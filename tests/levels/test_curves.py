import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphs.document.curves import MAX_XP, MEE6, PRESETS
from graphs.levels.xp import set_xp
from tests.support.people import Client

PUBLISHED = {
    "mee6": [100, 1150, 4675, 42000, 1899250],
    "arcane": [75, 1375, 5250, 31875, 502500],
    "lurkr": [100, 900, 4150, 28900, 490150],
    "amari": [35, 355, 1655, 11555, 196055],
    "polaris": [200, 1900, 7000, 49400, 1510000],
    "levelup": [100, 2500, 10000, 62500, 1000000],
}


@pytest.mark.parametrize("bot", PRESETS)
def test_each_preset_gives_the_totals_of_its_bot(levels, api, bot):
    assert levels.configure(curve_preset=bot)["curve_preset"] == bot
    totals = api.post(f"{levels.path}curve/", {}).json()["totals"]
    assert [totals[level] for level in (0, 1, 5, 10, 25, 100)] == [0, *PUBLISHED[bot]]


def test_mee6s_curve_is_exact_at_every_level():
    steps = [MEE6.xp_for(level + 1) - MEE6.xp_for(level) for level in range(MEE6.top_level)]
    assert steps == [5 * level**2 + 50 * level + 100 for level in range(10_000)]


@pytest.mark.parametrize(("xp", "shown"), [(225198, (46, 11873, 12980)), (137575, (39, 1530, 9655))])
def test_a_standing_is_the_one_that_mee6_showed(levels, api, xp, shown):
    standing = api.put(f"{levels.path}members/{levels.id('Wren')}/", {"xp": xp}).json()
    assert (standing["level"], standing["xp_into_level"], standing["xp_of_level"]) == shown


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(list(PRESETS.values())), st.integers(0, MAX_XP))
def test_a_level_lasts_from_its_total_to_the_next(curve, xp):
    level = curve.level_at(xp)
    assert curve.xp_for(level) <= xp
    assert level == curve.top_level or xp < curve.xp_for(level + 1)


def test_a_custom_curve_rounds_halves_up_and_ends_at_the_highest_level(levels, api):
    saved = levels.configure(curve_coefficients=[0, "150"], curve_rounding=100, max_level=3)
    assert saved["curve_preset"] is None
    assert api.post(f"{levels.path}curve/", {}).json()["totals"] == [0, 200, 300, 500]
    set_xp(levels.server, int(levels.id("Wren")), 10**9)
    assert api.get(f"{levels.path}members/{levels.id('Wren')}/").json()["level"] == 3


@pytest.mark.parametrize(
    "changes",
    [
        {"xp_min": 11},
        {"xp_max": 100_001},
        {"cooldown_seconds": -1},
        {"multiplier": "nan"},
        {"role_multipliers": {"Regular": 2}},
        {"channel_multipliers": {"1": 0}},
        {"no_xp_roles": "1"},
        {"curve_coefficients": []},
        {"curve_coefficients": ["100"]},
        {"curve_coefficients": ["0", "1/0"]},
        {"curve_coefficients": ["0", "1e999999999"]},
        {"curve_coefficients": ["0", "100", "-1"]},
        {"curve_rounding": 0},
        {"announce": "channel"},
        {"announce": "channel", "announce_channel": "123456789012345678"},
        {"announce_text": "Hello {memebr}"},
    ],
    ids=str,
)
def test_bad_settings_are_refused_and_change_nothing(levels, api, changes):
    before = api.get(levels.path).json()
    assert api.patch(levels.path, changes).status_code == 400
    assert api.get(levels.path).json() == before


def test_settings_can_be_sent_back_as_they_were_read(levels, api):
    read = levels.configure(no_xp_roles=[levels.role("Regular")], channel_multipliers={levels.channel("general"): 1.5})
    assert levels.configure(**read) == read
    assert levels.configure(**read | {"curve_coefficients": ["0", "7"]})["curve_coefficients"] == ["0", "7"]


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("patch", ""),
        ("put", "members/1/"),
        ("post", "roles/"),
        ("post", "role-sync/"),
        ("delete", "role-sync/"),
        ("post", "imports/"),
        ("delete", "imports/{}/"),
        ("post", "imports/{}/apply/"),
        ("post", "imports/{}/undo/"),
    ],
)
def test_only_an_editor_changes_levels(levels, teammate, outsider, method, path):
    path = levels.path + path.format(levels.upload([{"id": levels.id("Wren"), "xp": 1}]).json()["id"])
    assert [getattr(Client(user), method)(path).status_code for user in (teammate, outsider)] == [403, 404]


def test_only_the_team_reads_levels(levels, teammate, outsider):
    question = f"earning/?member={levels.id('Wren')}&channel={levels.channel('general')}"
    for path in ["", "leaderboard/", "activity/", "roles/", "role-sync/preview/", "imports/", "export/", question]:
        assert [Client(user).get(levels.path + path).status_code for user in (teammate, outsider)] == [200, 404]
