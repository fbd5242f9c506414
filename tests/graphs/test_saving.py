import pytest

from graphs.models import GraphVersion
from tests.support.graphs import VETERAN, graph, save
from tests.support.people import Client, person_id, role_id
from tomori.accounts.models import HostAccount

LEVEL = ("level_reached", {"level": 5})


def put(api, server, document, version=0):
    return api.put(f"servers/{server.pk}/reward-graph/", {"version": version, "graph": document})


def test_names_are_stored_as_ids_and_each_save_is_a_version(api, server, guild):
    first = save(api, server, VETERAN)
    save(api, server, graph())
    assert first["cards"][2]["fields"] == {"role": role_id(guild, "Veteran")}
    assert [each.document for each in GraphVersion.objects.order_by("number")] == [first, graph()]


def test_a_stale_save_is_a_conflict(api, server):
    save(api, server, VETERAN)
    response = put(api, server, graph(), version=0)
    assert (response.status_code, response.json()["version"]) == (409, 1)


@pytest.mark.parametrize(
    ("document", "card", "field"),
    [
        (graph(("level_reached", {})), "c1", "level"),
        (graph(("level_reached", {"level": "soon"})), "c1", "level"),
        (graph(("level_reached", {"level": True})), "c1", "level"),
        (graph(("level_reached", {"level": 5, "colour": 1})), "c1", "colour"),
        (graph(LEVEL, ("give_role", {"role": "Admin"})), "c2", "role"),
        (graph(LEVEL, ("give_role", {"role": "Server Booster"})), "c2", "role"),
        (graph(LEVEL, ("give_role", {"role": "@everyone"})), "c2", "role"),
        (graph(LEVEL, ("give_role", {"role": "1100000000000000021"})), "c2", "role"),
        (graph(LEVEL, ("send_message", {"channel": "rules", "text": "Hi"})), "c2", "channel"),
        (graph(LEVEL, ("send_dm", {"text": "x" * 2001})), "c2", "text"),
        (graph(LEVEL, ("send_dm", {"text": "{guesses}"})), "c2", "text"),
        (graph() | {"cards": [{"id": "c1", "type": "is_booster", "fields": []}]}, "c1", "fields"),
    ],
)
def test_a_bad_field_is_named_and_nothing_is_saved(api, server, document, card, field):
    response = put(api, server, document)
    assert response.status_code == 400
    assert (card, field) in [(each["card"], each["field"]) for each in response.json()["problems"]]
    assert not GraphVersion.objects.exists()


@pytest.mark.parametrize(
    "document",
    [
        None,
        [],
        graph(("make_coffee", {})),
        graph(LEVEL, links=["c1 next c9"]),
        graph(LEVEL, ("is_booster", {}), links=["c1 yes c2"]),
        graph(LEVEL, ("is_booster", {}), ("grant_xp", {"amount": 1}), links=["c1 next c2", "c2 yes c3", "c3 next c2"]),
        graph(LEVEL, kind="command"),
        graph(LEVEL) | {"format": 2},
        graph(*[LEVEL] * 501, links=[]),
        graph(LEVEL, ("send_dm", {"text": "a\x00b"})),
    ],
)
def test_a_malformed_graph_is_refused(api, server, document):
    assert put(api, server, document).status_code == 400
    assert not GraphVersion.objects.exists()


def test_a_teammate_reads_but_cannot_save_and_an_outsider_finds_nothing(server, teammate, outsider):
    path = f"servers/{server.pk}/reward-graph/"
    assert (Client(teammate).get(path).status_code, put(Client(teammate), server, graph()).status_code) == (200, 403)
    assert (Client(outsider).get(path).status_code, put(Client(outsider), server, graph()).status_code) == (404, 404)


@pytest.mark.parametrize(("linked_to", "status"), [(None, 400), ("Wren", 400), ("Heron", 200)])
def test_an_editor_hands_out_only_roles_that_they_could_give_in_discord(server, guild, editor, linked_to, status):
    if linked_to:
        HostAccount.objects.create(pk=person_id(guild, linked_to), user=editor)
    assert put(Client(editor), server, VETERAN).status_code == status


def test_lowering_the_level_above_a_role_counts_as_handing_it_out(api, server, editor):
    saved = save(api, server, VETERAN)
    saved["cards"][0]["fields"]["level"] = 1
    assert [each["code"] for each in put(Client(editor), server, saved, 1).json()["problems"]] == ["role_not_yours"]
