"""A server's named graphs: they run together, and can be switched, copied, searched and deleted."""

import re

import pytest
from django.utils import timezone

from graphs.document.curves import MEE6
from graphs.document.graph import read_graph
from graphs.editor.overview import summary_of
from graphs.editor.starters import starters_for
from graphs.engine.cleaning import clean_graph
from graphs.language.catalogue import Trigger, card_types_for
from graphs.levels.wordle.parser import puzzle_at
from graphs.models import Backlog, GraphRun
from graphs.runtime import jobs
from tests.support.graphs import VETERAN, Graphs, graph, save, sent, work_through_backlogs
from tests.support.levels import table
from tests.support.people import Client, mirror
from tomori.sandbox.sample import add_sample_server


@pytest.fixture
def graphs(api, server):
    return Graphs(api, server)


def saying(text, trigger=("level_up", {})):
    return graph(trigger, ("send_message", {"channel": "levels", "text": text}))


def test_the_reward_graph_is_the_first_and_an_event_runs_each_graph_that_is_on(api, server, graphs, happen):
    second = graphs.add("Second", saying("B{level}"))
    save(api, server, saying("A{level}"))
    assert [(each["name"], each["is_first"]) for each in graphs.listed()] == [
        ("Level rewards", True),
        ("Second", False),
    ]
    happen("level_up", level=1)
    assert graphs.change(second, enabled=False).status_code == 200
    happen("level_up", level=2)
    graphs.change(second, enabled=True)
    graphs.change(graphs.listed()[0], enabled=False)
    happen("level_up", level=3)
    assert sent() == ["A1", "B1", "A2", "B3"]
    assert api.get(f"servers/{server.pk}/reward-graph/").json()["version"] == 1


def test_xp_from_one_graph_sets_off_the_others_as_its_test_says(api, server, graphs, happen):
    save(api, server, saying("first {level}"))
    giver = graph(("boost_started", {}), ("grant_xp", {"amount": MEE6.xp_for(2)}))
    added = graphs.add("Boosts", giver)
    graphs.add("Last", saying("last {level}"))
    tested = api.post(f"graphs/{added['id']}/test/", {"graph": giver}).json()["outcome"]
    happen("boost_started")
    assert sent() == ["first 1", "last 1", "first 2", "last 2"]
    assert [line.split("“")[1].split("”")[0] for line in tested[1:]] == sent()


def test_a_backlog_goes_on_without_a_graph_that_was_deleted(api, server, graphs, levels):
    save(api, server, saying("A"))
    second = graphs.add("Second", saying("B"))
    api.put(f"{levels.path}members/{levels.id('Wren')}/", {"xp": MEE6.xp_for(40), "fire_rewards": True})
    assert Backlog.objects.count() == 1
    assert api.delete(f"graphs/{second['id']}/settings/").status_code == 204
    work_through_backlogs()
    assert (sent().count("A"), sent().count("B"), GraphRun.objects.count()) == (40, 25, 40)
    assert api.delete(f"graphs/{graphs.listed()[0]['id']}/settings/").status_code == 400


def test_a_wait_that_has_begun_ends_in_a_graph_that_is_off(graphs, happen, later):
    cards = ("boost_started", {}), ("wait", {"duration": "1d"}), ("remove_role", {"role": "Veteran"})
    added = graphs.add("Trial", graph(*cards))
    happen("boost_started")
    graphs.change(added, enabled=False)
    later(days=1)
    assert sent() == ["remove_role"]


def test_messages_and_wordle_reach_any_graph(graphs, discord, levels, posted):
    graphs.add("Words", saying("word", ("message_matches", {"text": "Good  Night"})))
    graphs.add("Pattern", saying("pattern", ("message_matches", {"text": "^n[0-9]+$", "match": "pattern"})))
    graphs.add("Channel", saying("channel", ("message_sent", {"channel": "wordle"})))
    for text, channel in [("GOOD night!", "general"), ("good nights", "general"), ("n12", "general"), ("x", "wordle")]:
        discord.say("Wren", text, channel)
        discord.settle()
    graphs.add("Wordle", saying("solved", ("wordle_solved", {})))
    levels.hear(levels.message("Wren", f"Wordle {puzzle_at(timezone.now()):,} 1/6\n\n🟩🟩🟩🟩🟩"))
    assert sorted(posted()) == ["channel", "pattern", "solved", "word"]


def test_a_panel_goes_and_comes_with_its_graph(graphs, posted):
    added = graphs.add("Panel", graph(("panel", {"channel": "levels", "text": "Rules"})))
    for enabled in (True, False, True):
        graphs.change(added, enabled=enabled)
        jobs.refresh_panels()
        assert posted() == (["Rules"] if enabled else [])


def test_names_are_their_own_and_a_rename_merges(api, graphs):
    added = graphs.add("Welcome")
    assert "already has" in api.post(graphs.path, {"name": " welcome "}).json()["name"]
    assert graphs.change(added, name="LEVEL REWARDS").status_code == 400
    assert graphs.change(added, name="Hello").json() == {"name": "Hello", "enabled": True}
    assert graphs.change(added, name="Hi", started_from={"name": "Welcome"}).status_code == 409
    assert "Hello" in api.get(added["url"]).text


def test_a_duplicate_is_off_and_has_a_history_of_its_own(api, graphs, happen):
    added = graphs.add("Count", saying("once"))
    copies = [api.post(f"graphs/{added['id']}/copy/", {}).json() for _ in range(2)]
    assert [(each["name"], each["enabled"], each["version"]) for each in copies] == [
        ("Count (2)", False, 1),
        ("Count (3)", False, 1),
    ]
    happen("level_up", level=1)
    assert sent() == ["once"]
    assert "Copied from" in api.get(f"graphs/{copies[0]['id']}/versions/").json()[0]["note"]


def test_a_copy_gets_the_other_servers_roles_or_waits_for_its_editor(api, graphs, world, team):
    other, added = mirror(world, add_sample_server(world), team), graphs.add("Veterans", VETERAN)
    copy = api.post(f"graphs/{added['id']}/copy/", {"server": str(other.pk)}).json()
    role = api.get(f"graphs/{copy['id']}/").json()["graph"]["cards"][2]["fields"]["role"]
    assert (copy["name"], int(role)) == ("Veterans", other.roles.get(name="Veteran").pk)
    other.roles.filter(name="Veteran").update(name="Elder")
    assert api.post(f"graphs/{added['id']}/copy/", {"server": str(other.pk)}).json()["version"] == 0


def test_only_someone_who_could_give_its_roles_switches_a_graph_on(graphs, server, editor):
    added = graphs.add("Veterans", VETERAN)
    server.is_sandbox = False
    server.save()
    theirs = Graphs(Client(editor), server)
    assert theirs.change(added, enabled=False).status_code == 200
    refused = theirs.change(added, enabled=True)
    assert (refused.status_code, "Link your Discord account" in refused.json()["detail"]) == (403, True)


def test_the_list_tells_what_each_does_when_it_ran_and_which_fight_over_a_role(api, server, graphs, happen):
    save(api, server, VETERAN)
    taking = graph(("boost_ended", {}), ("remove_role", {"role": "Veteran"}))
    added = graphs.add("Boosts", taking)
    happen("boost_ended")
    first, second = graphs.listed()
    assert first["summary"] == "When a member reaches level 25 → Give role: @Veteran, depending on: Is a booster."
    assert (first["last_run"], bool(second["last_run"])) == (None, True)
    assert "This gives @Veteran, which “Boosts” takes away" in first["problems"][0]["message"]
    (warning,) = api.post(f"graphs/{added['id']}/check/", {"graph": taking}).json()["warnings"]
    assert (warning["code"], warning["card"]) == ("role_conflict", "c2")
    graphs.change(added, enabled=False)
    assert graphs.listed()[0]["problems"] == []
    graphs.add("Table", table(keep_highest=True))
    server.roles.filter(name="Newcomer").update(deleted=True)
    assert [each["blocks"] for each in graphs.listed()[2]["problems"]] == [True, False]


def test_every_trigger_can_be_summed_up(scope):
    given = {"level": 3, "text": "hi", "title": "Hi", "name": "go", "channel": "levels", "cron": "0 9 * * *"}
    given["rewards"] = [{"level": 3, "role": "Regular"}]
    given["questions"] = [{"name": "why", "label": "Why?"}]
    for trigger in (each for each in card_types_for("reward") if issubclass(each, Trigger)):
        fields = {name: given[name] for name, field in trigger.fields.items() if field.required}
        cards = (trigger.type, fields), ("send_message", {"channel": "levels", "text": "x"})
        document = clean_graph(read_graph(graph(*cards, links=["c1 next c2"] if trigger.ports else [])), scope)
        assert re.fullmatch(r"When [a-z].+ → [A-Z].+\.", summary_of(document, scope)), trigger.type


def test_the_search_covers_graphs_and_commands(api, server, graphs, install):
    graphs.add("Veterans", VETERAN)
    install(starters_for("command")[0].label, "daily")
    found = {each["name"]: each for each in api.get(f"{graphs.path}cards/").json()}
    assert found["Veterans"]["cards"][2] == {"id": "c3", "text": "Give role: @Veteran"}
    assert api.get(found["/daily"]["url"]).status_code == 200
