import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from graphs.document.graph import read_graph
from graphs.models import GraphRun
from graphs.runtime.runlog import runs_in_words
from graphs.runtime.versions import save_graph
from tests.support.cards import BOOSTS, give, post, wait
from tests.support.graphs import VETERAN, graph, save
from tests.support.people import Client


@pytest.fixture
def log(api, server):
    save(api, server, VETERAN)
    return lambda **search: api.get(f"/servers/{server.pk}/runs/", search)


def names(response):
    return [entry.run.member_name for entry in response.context["entries"]]


def test_the_log_shows_the_condition_that_said_no(server, log, happen):
    happen("level_up", "Wren", level=25)
    told = runs_in_words(server, "Wren")
    assert "Wren reaches level 25: Level reached: 25 [c1] → Is a booster [c2] no\n  - No action was reached." in told


def test_a_member_is_found_by_id_mention_or_either_name(server, log, happen, member):
    happen("level_up", "Wren", level=25)
    happen("level_up", "Fox", level=25)
    account_id = member("Fox").id
    server.members.filter(name="Fox").update(name="Vixen", username="vixen")
    for text in ("fox", "@Vix", f" {account_id} ", f"<@{account_id}>"):
        assert names(log(member=text)) == ["Fox"], text
    assert "Nobody in this server or in the log has the name or id" in log(member="9" * 30).text


def test_a_name_stays_text(server, log, happen):
    server.members.filter(name="Fox").update(name="<b>Fox")
    happen("level_up", "<b>Fox", level=25)
    assert "&lt;b&gt;Fox reaches level 25" in log().text


def test_pages_cover_every_run_with_the_same_number_of_queries(log, happen):
    def queries():
        log()
        with CaptureQueriesContext(connection) as captured:
            log()
        return len(captured)

    happen("level_up", "Wren", level=25)
    few = queries()
    for _ in range(25):
        happen("level_up", "Fox", level=25)
    assert queries() == few
    assert (names(log()), names(log(before=log().context["older"]))) == (["Fox"] * 25, ["Wren"])


def test_a_teammate_may_read_it_and_an_outsider_finds_nothing(server, teammate, outsider):
    path = f"/servers/{server.pk}/runs/"
    assert (Client(teammate).get(path).status_code, Client(outsider).get(path).status_code) == (200, 404)


def test_separate_paths_are_told_apart(api, server, happen):
    links = ["c1 next c2", "c2 next c3", "c1 next c4", "c5 next c6"]
    save(api, server, graph(BOOSTS, post("a"), post("b"), give(), BOOSTS, post("c"), links=links))
    happen("boost_started")
    (entry,) = api.get(f"/servers/{server.pk}/runs/").context["entries"]
    paths = [
        (each.branches_from and each.branches_from.card, [stop.card for stop in each.stops]) for each in entry.paths
    ]
    assert paths == [(None, ["c1", "c2", "c3"]), ("c1", ["c4"]), (None, ["c5", "c6"])]
    assert "[c3]; from [c1] → Give role [c4]; " in runs_in_words(server, "Wren")


def test_a_timed_role_shows_its_end_before_and_after(api, server, happen, later):
    save(api, server, graph(BOOSTS, give(duration="2h")))
    happen("boost_started")
    assert "Ends: " in api.get(f"/servers/{server.pk}/runs/").text
    later(hours=2)
    told = runs_in_words(server, "Wren")
    assert ("loses @Veteran: Waiting. Its time was up: " in told, "Ends: " in told) == (True, False)


def test_each_entry_names_its_graph_and_the_log_filters_by_graph_and_card(server, log, happen, owner, saved):
    other = server.graphs.create(kind="reward", name="Thanks")
    save_graph(other, read_graph(graph(BOOSTS, post("Thanks"))), based_on=0, by=owner)
    happen("level_up", "Wren", level=25)
    happen("level_up", "Fox", level=25)
    happen("boost_started", "Moth")
    assert [each.graph.title for each in log().context["entries"]] == ["Thanks", "Level rewards", "Level rewards"]
    assert "/Thanks" not in log().text
    assert names(log(graph=other.pk)) == ["Moth"]
    assert (names(log(graph=saved.pk, card="c2")), names(log(graph=saved.pk, card="c3"))) == (["Fox", "Wren"], ["Fox"])
    assert names(log(graph=saved.pk, card="c")) == []
    assert [log(**odd).status_code for odd in ({"graph": 987654}, {"graph": "x"}, {"before": "1.2.3"})] == [
        404,
        400,
        400,
    ]


def test_an_empty_log_gives_the_true_reason(api, server, saved):
    def reasons(member="Wren"):
        page, told = api.get(f"/servers/{server.pk}/runs/", {"member": member}).context, runs_in_words(server, member)
        assert told.splitlines() == [*page["why_empty"], *page["causes"]]
        return told

    assert reasons() == "Nothing has run, because no cards have been saved yet."
    save(api, server, VETERAN)
    api.patch(f"servers/{server.pk}/levels/", {"enabled": False})
    assert ("Levels are off" in reasons(), "No trigger has fired" in reasons()) == (True, False)
    api.patch(f"servers/{server.pk}/levels/", {"enabled": True})
    assert reasons().startswith("No trigger has fired for this member")
    assert reasons("Nobody") == "Nobody in this server or in the log has the name or id “Nobody”."
    assert reasons(str(server.bot_id)) == "That is a bot, and bots start no runs."
    server.graphs.update(enabled=False)
    assert reasons().endswith("The graph “Level rewards” is switched off.")
    assert "No trigger has fired" not in reasons()
    server.graphs.update(enabled=True)
    save(api, server, graph(("message_sent", {}), post("gg")))
    assert ("reaches no action is not logged" in reasons(), "No trigger has fired" in reasons()) == (True, False)


def test_a_run_opens_on_the_version_that_ran_also_without_readings(api, server, happen, later):
    links = ["c1 next c2", "c2 yes c3", "c2 no c4", "c4 next c5"]
    save(api, server, graph(BOOSTS, ("is_booster", {}), give(), wait("1h"), post("Hi {name}"), links=links))
    happen("boost_started", "Wren")
    save(api, server, VETERAN)

    def opened():
        return api.get(f"/servers/{server.pk}/runs/{GraphRun.objects.get().pk}/").context["props"]

    assert [each["to"] for each in opened()["links"]] == ["c2", "c4"]
    later(hours=1)
    props = opened()
    assert (props["version"], props["isLive"], len(props["graph"]["cards"])) == (1, False, 5)
    assert [each["to"] for each in props["links"]] == ["c2", "c4", "c5"]
    assert props["cards"][-1]["passes"][0]["readings"] == [{"label": "{name}", "value": "“Wren”"}]
    GraphRun.objects.update(own_readings=[], readings=[])
    assert [each["id"] for each in opened()["cards"]] == ["c1", "c2", "c4", "c5"]
