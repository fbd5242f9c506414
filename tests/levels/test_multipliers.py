from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tests.support.levels import polaris, preview


def earned(levels, person, channel="general", at=None):
    before, message = levels.xp(person), levels.message(person, channel=channel)
    levels.hear(replace(message, received_at=at) if at else message)
    return levels.xp(person) - before


@pytest.fixture
def stacked(levels):
    """Moth has three roles, of which the highest has the middle multiplier. #wordle has one too."""
    names = ("Newcomer", "Regular", "Veteran")
    low, middle, high = sorted(map(levels.role, names), key=lambda each: levels.guild["roles"][each]["position"])
    levels.guild["members"][levels.id("Moth")]["roles"] = [high, low, middle]
    levels.configure(role_multipliers={low: 4, middle: 1.5, high: 2}, channel_multipliers={levels.channel("wordle"): 3})
    return levels


def test_each_way_to_combine_roles(stacked):
    for mode, xp in {"largest": 40, "smallest": 15, "highest": 20, "add": 55, "multiply": 120}.items():
        stacked.configure(role_stacking=mode, no_xp_roles=[])
        assert (mode, earned(stacked, "Moth"), earned(stacked, "Wren")) == (mode, xp, 10)
        stacked.configure(no_xp_roles=[stacked.role("Regular")])
        assert (mode, earned(stacked, "Moth")) == (mode, 0)


def test_each_way_to_combine_a_role_with_a_channel(stacked):
    for mode, xp in {"multiply": 120, "add": 60, "largest": 40, "channel": 30, "role": 40}.items():
        stacked.configure(channel_stacking=mode, no_xp_channels=[stacked.channel("levels")])
        both, role, channel = (
            earned(stacked, "Moth", "wordle"),
            earned(stacked, "Moth"),
            earned(stacked, "Wren", "wordle"),
        )
        assert (mode, both, role, channel, earned(stacked, "Moth", "levels")) == (mode, xp, 40, 30, 0)


def test_polariss_modes_are_previewed_imported_and_undone(levels, api):
    def modes():
        settings = api.get(levels.path).json()
        return settings["role_stacking"], settings["channel_stacking"]

    file = polaris(levels)
    file["settings"]["multipliers"] |= {"rolePriority": "combine", "channelStacking": "largest"}
    assert "'name': 'Several roles', 'old': 'The largest counts', 'new': 'Multiply them'" in str(
        preview(levels, file, settings=True)
    )
    path = levels.bring(file, settings=True, rewards=False)
    assert modes() == ("multiply", "largest")
    levels.finish(api.post(f"{path}undo/"))
    assert modes() == ("largest", "multiply")


def test_scheduled_multipliers_follow_the_servers_days_and_the_largest_counts(levels, server):
    server.timezone = "America/Sao_Paulo"
    server.save()
    festival = {"multiplier": 3, "first_day": "2026-06-14", "last_day": "2026-06-15"}
    later_mondays = {"multiplier": 5, "weekdays": [1], "first_day": "2026-06-16"}
    levels.configure(
        multiplier=2, scheduled_multipliers=[{"multiplier": 2, "weekdays": [6, 7]}, festival, later_mondays]
    )
    # Midnight there is 03:00 UTC, and 13 June is a Saturday.
    expected = {(13, 2): 20, (13, 3): 40, (14, 3): 60, (16, 2): 60, (16, 3): 20, (22, 3): 100}
    assert {
        moment: earned(levels, "Wren", at=datetime(2026, 6, *moment, tzinfo=UTC)) for moment in expected
    } == expected


@pytest.mark.parametrize(
    ("scheduled", "cause"),
    [
        ({"weekdays": [1]}, "required"),
        ({"multiplier": 2}, "Choose weekdays or dates"),
        ({"multiplier": 2, "weekdays": [0]}, "greater than or equal to 1"),
        ({"multiplier": 2, "first_day": "2026-02-30"}, "Date has wrong format"),
        ({"multiplier": 2, "first_day": "2026-02-03", "last_day": "2026-02-02"}, "cannot be before the first"),
    ],
)
def test_an_unsound_scheduled_multiplier_is_refused(levels, api, scheduled, cause):
    response = api.patch(levels.path, {"scheduled_multipliers": [scheduled]})
    assert (response.status_code, cause in str(response.json()["scheduled_multipliers"])) == (400, True)
