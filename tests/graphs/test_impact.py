"""Before a change goes live: whose roles it changes, and how last week's events would have gone."""

from datetime import timedelta

import pytest
from django.utils import timezone

from graphs.document.curves import MEE6
from graphs.editor import replaying
from graphs.levels.xp import add_xp
from graphs.models import GraphRun
from tests.support.graphs import VETERAN, Graphs, graph, save, sent
from tests.support.levels import table


@pytest.fixture
def impact(api, saved):
    def impact(document=None, graph_id=saved.pk, **body):
        response = api.post(f"graphs/{graph_id}/impact/", body | ({"graph": document} if document else {}))
        assert response.status_code == 200, response.json()
        return response.json()

    return impact


@pytest.fixture
def crowd(server, levels):
    """Wren is at level 7, Fox (a booster) at 30, and both have @Regular. Nobody joined or boosted lately."""
    long_ago = timezone.now() - timedelta(days=100)
    server.members.filter(is_bot=False).update(joined_at=long_ago, role_ids=[])
    server.members.exclude(boosting_since=None).update(boosting_since=long_ago)
    server.members.filter(name__in=["Wren", "Fox"]).update(role_ids=[int(levels.role("Regular"))])
    levels.put_at("Wren", 7)
    levels.put_at("Fox", 30)


def roles(found):
    return [(each["role"], each["gives"], each["count"], each["members"]) for each in found["roles"]]


def rows(found):
    return [(each["event"], each["lost"], each["gained"], each["count"]) for each in found["events"]["rows"]]


def test_it_lists_who_would_gain_and_lose_as_the_sync_then_does(api, server, levels, crowd, impact):
    save(api, server, table(rows={5: "Regular"}))
    after = table(rows={10: "Regular", 6: "Veteran"})
    found = impact(after)
    assert roles(found) == [("@Regular", False, 1, ["Wren"]), ("@Veteran", True, 2, ["Fox", "Wren"])]
    assert (found["affects_anyone"], found["sync_url"].endswith("/roles/?sync=all"), sent()) == (True, True, [])
    save(api, server, after)
    synced = api.get(f"{levels.path}role-sync/preview/?take_unearned=true").json()["roles"]
    assert {(each["name"], each["gained"], each["lost"]) for each in synced} == {("@Regular", 0, 1), ("@Veteran", 2, 0)}


def test_a_role_that_was_given_by_hand_is_not_lost_to_a_new_reward(crowd, impact):
    assert impact(table(rows={50: "Regular"}))["affects_anyone"] is False


def test_conditions_are_asked_of_each_member(server, levels, crowd, impact):
    levels.put_at("Wren", 30)
    assert roles(impact(VETERAN)) == [("@Veteran", True, 1, ["Fox"])]
    server.members.filter(name="Fox").update(joined_at=timezone.now() - timedelta(days=20))
    staying = graph(
        ("level_reached", {"level": 25}), ("time_in_server", {"at_least": "30d"}), ("give_role", {"role": "Veteran"})
    )
    found = impact(staying)
    assert (roles(found), found["sync_url"].endswith("earned")) == ([("@Veteran", True, 1, ["Wren"])], True)


def test_a_change_that_touches_nobody_says_so(api, server, crowd, impact):
    stored = save(api, server, table(rows={5: "Regular", 20: "Veteran"}))
    moved = stored | {"cards": [stored["cards"][0] | {"position": {"x": 9, "y": 9}}]}
    for document in (moved, table(rows={5: "Regular", 20: "Veteran", 90: "Newcomer"}), table(rows={5: "Nobody's"})):
        assert impact(document)["affects_anyone"] is False
    assert impact(table(rows={20: "Veteran"}))["notes"] == [
        "2 members keep @Regular, though no level would give it any more."
    ]


def test_a_role_that_something_else_decides_is_named_as_unsure(api, server, crowd, impact):
    Graphs(api, server).add("Boosts", graph(("boost_ended", {}), ("remove_role", {"role": "Veteran"})))
    found = impact(VETERAN)
    assert (roles(found), "also decides @Veteran" in found["notes"][0]) == ([], True)


def test_switching_is_rehearsed_and_a_graph_that_is_off_affects_nobody(api, server, crowd, impact):
    graphs = Graphs(api, server)
    added = graphs.add("Veterans", VETERAN)
    graphs.change(added, enabled=False)
    assert impact(table(), added["id"])["affects_anyone"] is False
    assert roles(impact(None, added["id"], enabled=True)) == [("@Veteran", True, 1, ["Fox"])]


def test_level_ups_and_joins_that_no_graph_heard_are_replayed(server, crowd, member, impact):
    add_xp(server, "earned", member("Wren"), MEE6.xp_for(10) - MEE6.xp_for(7))
    server.members.filter(name="Fox").update(joined_at=timezone.now() - timedelta(days=2))
    cards = ("level_up", {"every": 2}), ("send_dm", {"text": "{level}"}), ("member_joined", {})
    found = impact(graph(*cards, ("give_role", {"role": "Newcomer"}), links=["c1 next c2", "c3 next c4"]))
    assert rows(found) == [
        ("Wren reaches level 10", [], ["gets the DM “10”"], 1),
        ("Wren reaches level 8", [], ["gets the DM “8”"], 1),
        ("Fox joins the server", [], ["gets @Newcomer"], 1),
    ]
    assert "today's roles" in found["events"]["unknown"][0]


def paying(amount):
    return graph(("wordle_solved", {}), ("once", {}), ("chance", {"percent": 99}), ("grant_xp", {"amount": amount}))


def test_runs_are_replayed_once_each_as_first_times_and_only_for_a_week(
    api, server, crowd, happen, impact, monkeypatch
):
    monkeypatch.setattr("random.randint", lambda low, high: 1)
    save(api, server, paying(10))
    Graphs(api, server).add("Another", paying(1))
    for name in ("Wren", "Fox"):
        happen("wordle_solved", name, guesses=3, puzzle=1)
    found = impact(paying(20))
    assert rows(found) == [("Fox solves the Wordle in 3/6", ["gets 10 XP"], ["gets 20 XP"], 2)]
    assert (found["events"]["replayed"], found["events"]["rows"][0]["members"]) == (2, ["Fox", "Wren"])
    assert "“Wordle solved”, only events that started a run" in found["events"]["unknown"][-1]
    monkeypatch.setattr(replaying, "MAX_REPLAYED", 1)
    assert "1 older event was not replayed." in impact(paying(20))["events"]["unknown"]
    GraphRun.objects.update(at=timezone.now() - timedelta(days=8))
    assert impact(paying(20))["affects_anyone"] is False


def test_a_message_is_replayed_only_where_its_text_is_not_needed(api, server, discord, impact):
    def answering(word, text):
        return graph(("message_matches", {"text": word}), ("send_dm", {"text": text}))

    save(api, server, answering("hello", "Hi"))
    discord.say("Wren", "well hello there")
    discord.settle()
    assert [row[1:] for row in rows(impact(answering("hello", "Hey")))] == [
        (["gets the DM “Hi”"], ["gets the DM “Hey”"], 1)
    ]
    found = impact(answering("there", "Hi"))
    assert (rows(found), "1 event could not be replayed" in found["events"]["unknown"][0]) == ([], True)


def test_a_commands_uses_are_replayed_with_their_options_unless_anonymous(api, commands, say, impact):
    def replying(text):
        return graph(("command_used", {}), ("reply", {"text": text}), kind="command")

    options = [{"name": "word", "description": "A word", "type": "text"}]
    command = commands.add("echo", mode="graph", options=options)
    path = f"graphs/{command['graph']}/"
    api.put(path, {"version": api.get(path).json()["version"], "graph": replying("{word}")})
    say("Wren", "echo", word="tea")
    assert rows(impact(replying("{word}!"), command["graph"])) == [
        ("Wren uses the command", ["gets the reply “tea”"], ["gets the reply “tea!”"], 1)
    ]
    GraphRun.objects.update(anonymous=True)
    assert "Wren" not in str(impact(replying("{word}!"), command["graph"]))
