"""A run sees what it has done, live and in Test alike."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from graphs.document.curves import MEE6
from graphs.document.graph import read_graph
from graphs.engine.validation import find_problems
from graphs.levels.xp import set_xp
from graphs.models import GraphRun, RunEffect
from graphs.runtime.runlog import runs_in_words
from tests.graphs.test_live import BOOSTS, USED, dm, give, sent, wait
from tests.support.graphs import graph, save

HAS_VETERAN = ("has_role", {"role": "Veteran"})
JOINS = ("member_joined", {})


@pytest.fixture
def try_out(api, saved):
    def try_out(document, graph_id=saved.pk, status=200, **event):
        response = api.post(f"graphs/{graph_id}/test/", {"graph": document, **event})
        assert response.status_code == status, response.json()
        return response.json()

    return try_out


@pytest.fixture
def command_graph(api, server):
    def create(**settings):
        body = {"name": "try", "description": "Try", "reply": "ok", "mode": "graph", **settings}
        response = api.post(f"servers/{server.pk}/commands/", body)
        assert response.status_code == 201, response.json()
        return response.json()["graph"]

    return create


def test_placeholders_show_the_xp_that_the_run_granted(api, server, happen, try_out):
    save(api, server, document := graph(BOOSTS, ("grant_xp", {"amount": 1200}), dm("{xp} XP, level {level}")))
    happen("boost_started")
    assert sent() == ["1200 XP, level 5"]
    assert try_out(document)["outcome"][-1] == "gets the DM “1200 XP, level 5”"


@pytest.mark.parametrize(
    ("cards", "port"),
    [
        ([give()], "yes"),
        ([give(), ("remove_role", {"role": "Veteran"})], "no"),
        ([give(), wait("1h")], "yes"),
        ([give("2h"), wait("1h")], "yes"),
        ([give("1h"), wait("1h")], "no"),
        ([give("1h"), wait("2h")], "no"),
        ([wait("1h"), give("2h"), wait("1h"), wait("59m")], "yes"),
    ],
)
def test_has_role_follows_the_runs_own_roles_also_after_an_outage(api, server, happen, later, try_out, cards, port):
    save(api, server, document := graph(BOOSTS, *cards, HAS_VETERAN))
    happen("boost_started")
    later(days=1)
    assert GraphRun.objects.get().path[-1][1] == try_out(document)["path"][-1]["port"] == port


def test_each_level_of_a_jump_sees_the_roles_of_the_one_before(api, server, happen):
    cards = [("level_reached", {"level": 1}), give(), ("level_reached", {"level": 2}), HAS_VETERAN, dm("has it")]
    links = ["c1 next c2", "c3 next c4", "c4 yes c5", "c6 next c7"]
    save(api, server, graph(*cards, BOOSTS, ("grant_xp", {"amount": 300}), links=links))
    happen("boost_started")
    assert sent() == ["add_role", "has it"]


def test_after_an_outage_timers_run_in_order_and_chained_waits_do_not_slip(api, server, happen, later):
    save(
        api,
        server,
        graph(BOOSTS, give("90m"), wait("1h"), dm("first"), wait("1h"), dm("second"), wait("1d"), dm("third")),
    )
    happen("boost_started")
    later(hours=25)
    assert sent() == ["add_role", "first", "remove_role", "second"]
    later(hours=1)
    assert sent()[-1] == "third"


@pytest.mark.parametrize(("guard", "explained"), [([], True), ([("once", {})], False)])
def test_leaving_and_joining_again_during_a_wait_pays_once(api, server, happen, later, guard, explained):
    save(api, server, graph(JOINS, *guard, wait("1d"), ("grant_xp", {"amount": 7})))
    for _ in range(3):
        happen("member_joined")
        later(hours=1)
    later(days=2)
    assert server.xp.get().xp == 7
    assert ("left and joined again" in runs_in_words(server, "Wren")) == explained


def test_a_run_loads_only_the_facts_that_it_asks_for(api, server, happen):
    save(api, server, graph(BOOSTS, ("is_booster", {}), ("once", {}), HAS_VETERAN, dm("{xp}")))
    with CaptureQueriesContext(connection) as queries:
        happen("boost_started", "Wren")
    assert GraphRun.objects.get().path[-1] == ["c2", "no"]
    assert [
        each["sql"] for each in queries if any(name in each["sql"] for name in ("memberxp", "passage", "timedrole"))
    ] == []


def test_effects_are_stored_under_their_names(api, server, happen):
    save(api, server, graph(BOOSTS, ("once", {}), give(), ("grant_xp", {"amount": 1}), dm("hi"), wait("1m")))
    happen("boost_started")
    stored = list(RunEffect.objects.order_by("pk").values_list("kind", flat=True))
    assert stored == ["mark_passed", "add_role", "add_xp", "send_dm", "wait"]


def test_conditions_contradict_each_other_only_if_no_action_comes_between(scope):
    def codes(*between):
        cards = [BOOSTS, HAS_VETERAN, *between, HAS_VETERAN, dm("hi")]
        links = ["c1 next c2", "c2 no c3", "c3 next c4", "c4 yes c5"]
        return [problem.code for problem in find_problems(read_graph(graph(*cards, links=links)), scope)]

    assert (codes(give()), codes(dm("hello"))) == ([], ["contradiction"])


def test_test_gives_a_level_its_xp(try_out):
    document = graph(
        ("level_reached", {"level": 25}), ("compare", {"value": "xp", "test": ">", "to": "1000"}), dm("{xp}")
    )
    assert try_out(document)["outcome"] == [f"gets the DM “{MEE6.xp_for(25)}”"]
    assert "starts at 42,000 XP" in try_out(document, status=400, given={"xp": 5})["detail"]


def test_test_shows_the_rewards_that_granted_xp_sets_off(api, server, try_out, command_graph):
    cards = [BOOSTS, ("grant_xp", {"amount": 300}), ("level_reached", {"level": 2}), give()]
    save(api, server, document := graph(*cards, links=["c1 next c2", "c3 next c4"]))
    assert try_out(document)["outcome"] == ["gets 300 XP", "on reaching level 2, gets @Veteran"]
    of_command = graph(USED, ("grant_xp", {"amount": 300}), ("reply", {"text": "ok"}), kind="command")
    assert try_out(of_command, command_graph())["outcome"][-1] == "on reaching level 2, gets @Veteran"


def test_test_says_that_a_timed_role_is_already_held(server, member, try_out):
    server.members.filter(name="Wren").update(role_ids=[server.roles.get(name="Veteran").pk])
    [line] = try_out(graph(BOOSTS, give("1h")), member=str(member("Wren").id))["outcome"]
    assert "already had this role with no time limit" in line


def test_a_real_member_reaches_their_next_level_and_joins_with_no_roles(server, member, try_out):
    server.members.filter(name="Wren").update(
        role_ids=[server.roles.get(name="Veteran").pk], boosting_since=timezone.now()
    )
    set_xp(server, (wren := member("Wren")).id, MEE6.xp_for(12) + 5)
    tried = try_out(graph(("level_up", {}), dm("{level} {xp}")), member=str(wren.id))
    assert tried["outcome"] == [f"gets the DM “13 {MEE6.xp_for(13)}”"]
    links = ["c1 next c2", "c1 next c3"]
    tried = try_out(graph(JOINS, HAS_VETERAN, ("is_booster", {}), links=links), member=str(wren.id))
    assert [each["port"] for each in tried["path"]] == ["next", "no", "no"]


def test_test_follows_a_commands_role_gate(server, member, try_out, command_graph):
    graph_id = command_graph(allowed_roles=[str(server.roles.get(name="Veteran").pk)])
    document = graph(USED, ("reply", {"text": "ok"}), kind="command")
    assert try_out(document, graph_id)["outcome"] == ["gets the reply “ok”"]
    refused = try_out(document, graph_id, member=str(member("Wren").id))
    assert (refused["path"], refused["fails"]) == ([], True)
    assert "needs one of these roles: @Veteran" in refused["outcome"][0]


def test_test_takes_only_what_discord_would_send_for_an_option(try_out, command_graph):
    kinds = {"size": {"choices": ["Small", "Large"]}, "count": {"type": "integer", "min_value": 2, "max_value": 5}}
    kinds |= {
        "share": {"type": "number"},
        "sure": {"type": "boolean"},
        "who": {"type": "user"},
        "role": {"type": "role"},
    }
    graph_id = command_graph(options=[{"name": name, "description": "?", **rules} for name, rules in kinds.items()])
    document = graph(USED, ("reply", {"text": " ".join(f"{{{name}}}" for name in kinds)}), kind="command")
    given = {"size": "Large", "share": "0.5", "sure": "", "role": "Veteran"}
    assert try_out(document, graph_id, given=given)["outcome"] == ["gets the reply “Large 2 0.5  @member @Veteran”"]
    for wrong in ({"size": "Medium"}, {"count": 9}, {"count": "two"}, {"share": "nan"}, {"sure": "maybe"}):
        assert f"{{{next(iter(wrong))}}}" in try_out(document, graph_id, status=400, given=wrong)["detail"]
