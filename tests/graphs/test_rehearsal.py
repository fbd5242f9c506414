import pytest

from graphs.document.graph import read_graph
from graphs.engine.rehearsal import rehearse
from tests.support.graphs import VETERAN, graph

JOINS = ("member_joined", {})
GIVE = ("give_role", {"role": "Veteran"})
DM = ("send_dm", {"text": "Hi"})


def level(number):
    return "level_reached", {"level": number}


@pytest.fixture
def rehearsed(scope):
    return lambda before, after: rehearse(read_graph(before), read_graph(after), scope)


@pytest.fixture
def rows(rehearsed):
    return lambda before, after: [row["text"] for row in rehearsed(before, after)["rows"]]


def test_a_new_reward_is_told_with_its_near_miss(rehearsed):
    found = rehearsed(graph(), VETERAN)
    assert [(row["text"], row["near_miss"]) for row in found["rows"]] == [
        ("A booster reaches level 25: before, nothing; after, gets @Veteran", "not a booster: nothing")
    ]
    assert not found["capped"]


def test_with_no_condition_the_near_miss_is_the_level_beside_it(rehearsed):
    (row,) = rehearsed(graph(), graph(level(25), GIVE))["rows"]
    assert row["near_miss"] == "A member reaches level 24: nothing"


def test_lost_behaviour_comes_first(rows):
    after = graph(level(5), DM, level(30), GIVE, links=["c1 next c2", "c3 next c4"])
    assert rows(graph(level(25), GIVE), after)[0] == "A member reaches level 25: before, gets @Veteran; after, nothing"


def test_a_condition_on_the_wrong_port_shows(rows):
    wrong = graph(level(25), ("is_booster", {}), GIVE, links=["c1 next c2", "c2 no c3"])
    assert rows(VETERAN, wrong) == [
        "A booster reaches level 25: before, gets @Veteran; after, nothing",
        "A member reaches level 25 (not a booster): before, nothing; after, gets @Veteran",
    ]


def test_a_rebuild_that_behaves_the_same_has_no_rows(scope):
    before = read_graph(graph(level(25), ("chance", {"percent": 30}), GIVE))
    found = rehearse(before, before.renamed({"c1": "c7", "c2": "c8", "c3": "c9"}), scope)
    assert (found["rows"], found["events"] > 1) == ([], True)


@pytest.mark.parametrize(
    ("card", "old", "new", "told"),
    [
        ("time_in_server", {"at_least": "7d"}, {"at_least": "30d"}, "days in the server"),
        ("chance", {"percent": 50}, {"percent": 49}, "rolls 50 of 100"),
        ("once", {"period": "1d"}, {"period": "7d"}, "again after"),
        ("has_role", {"role": "Regular"}, {"role": "Newcomer"}, "has @Regular, without @Newcomer"),
        ("in_channel", {"channel": "general"}, {"channel": "levels"}, "in #general"),
        ("compare", {"value": "xp", "test": ">=", "to": "9"}, {"value": "xp", "test": ">", "to": "9"}, "{xp} is “9”"),
        ("level_range", {"max_level": 20}, {"max_level": 19}, "at level 20"),
    ],
)
def test_a_moved_boundary_is_found(rows, card, old, new, told):
    trigger = ("message_matches", {"text": "gg"})
    first = rows(graph(trigger, (card, old), GIVE), graph(trigger, (card, new), GIVE))[0]
    assert told in first
    assert first.endswith("before, gets @Veteran; after, nothing")


def test_a_level_between_two_cards_boundaries_is_found(rows):
    after = graph(("level_up", {"every": 5}), ("level_range", {"min_level": 11, "max_level": 19}), GIVE)
    assert rows(graph(), after) == ["A member reaches level 15: before, nothing; after, gets @Veteran"]


def test_waits_and_timed_roles_are_told(rows):
    after = graph(JOINS, ("wait", {"duration": "2h"}), ("give_role", {"role": "Newcomer", "duration": "1w"}))
    assert rows(graph(), after) == [
        "A member joins the server: before, nothing; after, 2 hours later, gets @Newcomer for 7 days"
    ]


def test_a_capped_list_says_so(rehearsed):
    cards = [card for number in range(1, 31) for card in (level(number), DM)]
    found = rehearsed(graph(), graph(*cards, links=[f"c{number} next c{number + 1}" for number in range(1, 60, 2)]))
    assert (len(found["rows"]), found["capped"]) == (20, True)


def test_a_graph_with_countless_ways_is_cut_short(rehearsed):
    links = [f"c{number} {port} c{number + 1}" for number in range(2, 42) for port in ("yes", "no")]
    cards = [JOINS, *[("chance", {"percent": 50})] * 40]
    before, after = (graph(*cards, last, links=["c1 next c2", *links]) for last in (DM, GIVE))
    assert rehearsed(before, after)["capped"]


def test_cards_that_could_not_run_are_left_out_and_that_is_said(rehearsed):
    after = graph(level(5), GIVE, ("send_dm", {}), ("make_coffee", {}), links=["c1 next c2", "c2 next c3", "c2 up c9"])
    found = rehearsed(graph(), after)
    assert ([row["after"] for row in found["rows"]], found["incomplete"]) == ([["gets @Veteran"]], True)
