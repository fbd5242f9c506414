"""The values that a run's cards read, and who may see them."""

import json

import pytest

from graphs.engine import runner
from graphs.language.events import Event
from graphs.models import CardCount, GraphRun, MemberReadings, SavedGraph
from graphs.runtime import live
from graphs.runtime.live_graphs import graph_in, live_version
from graphs.runtime.runs import facts_for
from tests.support.cards import BOOSTS, each, give, post, put, reply, wait, when
from tests.support.commands import option
from tests.support.graphs import graph, save
from tests.support.people import Client
from tomori.accounts.export_and_erasure import erase_account, export_account
from tomori.servers.configuration import configuration_of


def opened(client):
    run = GraphRun.objects.latest("pk")
    return client.get(f"/servers/{run.server_id}/runs/{run.pk}/")


def readings(client):
    """By card, those of its last pass."""
    cards = opened(client).context["props"]["cards"]
    found = {card["id"]: card["passes"][-1]["readings"] for card in cards if card["passes"]}
    return {card: {one["label"]: one["value"] for one in read} for card, read in found.items() if read}


def kept():
    return json.dumps(
        [*GraphRun.objects.values("own_readings", "readings"), *MemberReadings.objects.values("readings")]
    )


@pytest.fixture
def pay(commands, stored, member):
    def pay(**fields):
        cards = [when("{to.coins} > 5"), put("to.coins", "{to.coins} + {amount}"), reply("Paid {to}, {member.coins}")]
        options = [option("to", "user"), option("amount", "integer")]
        links = ["c1 next c2", "c2 yes c3", "c3 next c4", "c2 no c4"]
        command = commands.add_graph("pay", *cards, links=links, options=options, private=True, **fields)
        stored("member.coins", "Fox", to=7771)
        stored("member.coins", "Wren", to=5551)
        saved, values = SavedGraph.objects.get(pk=command["graph"]), {"to": member("Fox"), "amount": 2}
        live.run_command(saved, "pay", member("Wren"), values, channel_id=None, anonymous=command["anonymous"])
        return command

    return pay


def test_an_editor_sees_the_options_and_what_each_card_read_and_computed(pay, api):
    pay()
    assert opened(api).context["props"]["options"] == [
        {"label": "to", "value": "Fox"},
        {"label": "amount", "value": "2"},
    ]
    assert readings(api) == {
        "c2": {"{to.coins} (Fox)": "7771", "{to.coins} > 5": "yes"},
        "c3": {"{to}": "Fox", "{to.coins} (Fox)": "7771", "{amount}": "2", "{to.coins} + {amount}": "7773"},
        "c4": {"{to}": "Fox", "{member.coins}": "5551"},
    }


def test_a_condition_shows_the_fact_behind_its_answer(api, server, happen):
    cards = [("level_up", {}), ("level_range", {"min_level": 3}), ("once", {}), ("chance", {"percent": 50})]
    save(api, server, graph(*cards, give()))
    happen("level_up", level=4)
    read = readings(api)
    assert (read["c2"], read["c3"]) == ({"Level": "4"}, {"Last passed this card": "never"})
    assert (int(read["c4"]["Rolled, of 100"]) <= 50) == (["c4", "yes"] in GraphRun.objects.get().path)


def test_teammates_and_staff_see_no_value(api, server, happen, stored, teammate, staff):
    save(api, server, graph(BOOSTS, put("member.coins", "{member.coins} + {server.pot}"), put("server.pot", "0")))
    stored("member.coins", "Wren", to=555101)
    stored("server.pot", to=777101)
    happen("boost_started")
    admin = Client(staff).get(f"/admin/graphs/graphrun/{GraphRun.objects.get().pk}/change/")
    pages = [opened(api), opened(Client(teammate)), admin]
    assert [(page.status_code, "555101" in page.text, "777101" in page.text) for page in pages] == [
        (200, True, True),
        *[(200, False, False)] * 2,
    ]


def test_a_teammate_cannot_find_the_path_of_a_command_with_options(pay, api, server, teammate):
    search, reads = {"graph": pay()["graph"], "card": "c2"}, Client(teammate)
    props = opened(reads).context["props"]
    assert (props["links"], props["options"], [card["id"] for card in props["cards"]]) == ([], [], ["c3", "c4"])
    assert "Wren" not in opened(reads).text
    assert [len(who.get(f"/servers/{server.pk}/runs/", search).context["entries"]) for who in (api, reads)] == [1, 0]


def test_each_member_exports_their_own_readings_and_erasing_takes_what_was_made_from_them(pay, member):
    pay()
    fox, wren = export_account(member("Fox").id), export_account(member("Wren").id)
    for theirs, own, other in (
        (fox["read_about_you_in_runs_of_others"], "7771", "5551"),
        (wren["graph_runs"], "5551", "7771"),
    ):
        values = {str(one["value"]) for one in theirs[0].get("readings") or theirs[0]["own_readings"]}
        assert (own in values, other in values) == (True, False)
    erase_account(member("Fox").id)
    assert kept() == '[{"own_readings": [], "readings": []}]'


@pytest.mark.parametrize("from_the_start", [True, False])
def test_an_anonymous_command_keeps_no_reading_and_counts_no_condition(pay, commands, from_the_start):
    commands.change(pay(anonymous=from_the_start), anonymous=True)
    assert kept() == '[{"own_readings": [], "readings": []}]'
    assert not CardCount.objects.filter(card="c2").exists()


def test_no_text_is_kept_of_a_run_that_read_a_message_even_after_a_wait(api, server, member, later):
    cards = [put("loud", '"{text}!"'), when("count({loud}) > 5"), wait("1h"), when('{text} contains "plan"')]
    save(api, server, graph(("message_sent", {}), *cards, give()))
    channel_id = server.channels.get(name="general").pk
    live.fire(server, [("said", Event("message_sent", member("Fox"), {}, channel_id, 5, "a secret plan"))])
    later(hours=1)
    assert "secret" not in kept().lower()
    assert readings(api)["c5"] == {"{text}": "not kept, since the run read a message", '{text} contains "plan"': "yes"}


def test_a_long_loop_keeps_its_first_items_and_the_one_that_failed(api, server, happen, stored):
    api.post(f"servers/{server.pk}/values/", {"name": "server.sizes", "type": "number_list"})
    stored("server.sizes", to=tuple(range(90, -1, -1)))
    cards = [BOOSTS, each("list", list="{server.sizes}"), put("share", "10 / {each}"), post("{share}")]
    save(api, server, graph(*cards, links=["c1 next c2", "c2 each c3", "c2 next c4"]))
    happen("boost_started")
    assert readings(api) == {"c2": {"{server.sizes}": "90, 89, 88, 87, 86 and 86 more"}, "c3": {"{each}": "0"}}
    assert {one["iteration"] for one in GraphRun.objects.get().readings} == {
        "",
        *(f"c2:{n}" for n in (1, 2, 3, 4, 5, 91)),
    }


def test_a_run_that_is_not_live_notes_nothing(api, server, saved, member):
    save(api, server, graph(BOOSTS, post("{name}")))
    saved.refresh_from_db()
    version, event = live_version(saved), Event("boost_started", member("Wren"))
    facts = facts_for(configuration_of(server.pk), version, event, version.created_at)
    assert runner.run(graph_in(version), event, facts).notes.readings is None
