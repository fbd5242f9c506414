"""Testing, history, export, import and copying."""

import json

import pytest

from graphs.document.graph import read_graph
from graphs.editor.trial import simulate
from graphs.engine.narration import graph_in_words
from graphs.models import GraphRun
from graphs.runtime.versions import reward_graph_of
from tests.support.graphs import VETERAN, graph, save
from tests.support.people import Client, channel_id, mirror, role_id
from tomori.core.errors import Refused
from tomori.discord.models import OutboxItem
from tomori.sandbox.sample import add_sample_server
from tomori.teams.teams import create_team

LEVEL = ("level_reached", {"level": 5})
BOTH = graph(LEVEL, ("give_role", {"role": "Veteran"}), ("send_message", {"channel": "levels", "text": "Bravo, é ✨"}))


@pytest.fixture
def path(saved):
    return f"graphs/{saved.pk}/"


@pytest.fixture
def other_guild(world, server):
    return add_sample_server(world, "Second Hall")


@pytest.fixture
def other(world, other_guild, team):
    return mirror(world, other_guild, team)


def fields(response):
    assert response.status_code == 200, response.json()
    return [card["fields"] for card in response.json()["graph"]["cards"]]


def test_a_test_tells_its_path_and_leaves_no_trace(api, path):
    def tried(**given):
        return api.post(f"{path}test/", {"graph": VETERAN, "given": given}).json()

    assert [(each["name"], each["value"]) for each in tried()["inputs"]] == [("level", 25), (":booster", False)]
    assert [(step["card"], step["port"]) for step in tried()["path"]] == [("c1", "next"), ("c2", "no")]
    assert tried(**{":booster": True})["outcome"] == ["gets @Veteran"]
    assert tried(level=24)["path"] == []
    assert not GraphRun.objects.exists()
    assert not OutboxItem.objects.exists()


def test_a_test_as_a_real_member_knows_their_boost_and_what_they_have_had(api, server, path, member, happen):
    document = graph(LEVEL, ("is_booster", {}), ("once", {}), ("give_role", {"role": "Veteran"}))
    save(api, server, document)

    def outcome(name):
        return api.post(f"{path}test/", {"graph": document, "member": str(member(name).id)}).json()["outcome"]

    assert (outcome("Fox"), outcome("Wren")) == (["gets @Veteran"], [])
    happen("level_up", "Fox", level=5)
    assert outcome("Fox") == []


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"graph": graph()}, "Add a trigger"),
        ({"graph": VETERAN, "given": {"level": "high"}}, "Level: Enter a whole number"),
        ({"graph": VETERAN, "given": {":booster": []}}, "true or false"),
        ({"graph": VETERAN, "trigger": "wordle_solved"}, "It has: level_reached"),
        ({"graph": VETERAN, "member": "5"}, "not in this server"),
    ],
)
def test_a_test_that_cannot_run_says_why(api, path, body, words):
    response = api.post(f"{path}test/", body)
    assert response.status_code == 400
    assert words in response.json()["detail"]


def test_a_graph_and_an_event_are_told_in_plain_words(scope):
    document = read_graph(graph(LEVEL, ("has_role", {"role": "Regular"}), ("give_role", {"role": "Veteran"})))
    assert graph_in_words(document, scope).splitlines() == [
        "- When → Level reached: 5 [c1]",
        "  - Then → Has role: @Regular [c2]",
        "    - If yes → Give role: @Veteran [c3]",
    ]
    told = simulate(document, scope, given={"level": "5", "roles": ["regular"]})
    assert told.startswith("A member reaches level 5 (has @Regular): gets @Veteran")
    with pytest.raises(Refused, match="Did you mean @Regular"):
        simulate(document, scope, given={"roles": ["Regulars"]})


def test_restoring_adds_a_version_and_is_rehearsed_first(api, server, path):
    first = save(api, server, VETERAN)
    save(api, server, graph())
    assert api.get(f"{path}versions/1/").json()["rehearsal"]["rows"][0]["after"] == ["gets @Veteran"]
    assert api.post(f"{path}versions/1/restore/", {"version": 1}).status_code == 409
    assert api.post(f"{path}versions/1/restore/", {"version": 2}).json() == {"version": 3, "graph": first}
    listed = [(each["number"], each["author"], each["note"]) for each in api.get(f"{path}versions/").json()]
    assert listed == [(3, "owner", "Restored version 1"), (2, "owner", ""), (1, "owner", "")]
    assert api.get(f"{path}versions/9/").status_code == 404


def test_restoring_obeys_the_same_rules_as_saving(api, server, path, teammate, editor, outsider):
    save(api, server, VETERAN)
    save(api, server, graph())
    answers = [Client(each).post(f"{path}versions/1/restore/", {"version": 2}) for each in (teammate, outsider, editor)]
    assert [each.status_code for each in answers] == [403, 404, 400]
    assert answers[2].json()["problems"][0]["code"] == "role_not_yours"


@pytest.mark.parametrize("query", ["", "?names=true"])
def test_an_export_comes_back_the_same_and_fits_another_server(api, server, path, other, other_guild, query):
    stored = save(api, server, BOTH)
    exported = api.get(f"{path}export/{query}")
    assert "lantern-hall-rewards-v1.json" in exported["Content-Disposition"]
    assert api.post(f"{path}import/", {"text": exported.text}).json()["graph"] == stored
    moved = fields(api.post(f"graphs/{reward_graph_of(other).pk}/import/", {"text": exported.text}))
    assert moved[1]["role"] == role_id(other_guild, "Veteran")
    assert moved[2]["channel"] == channel_id(other_guild, "levels")


def test_a_copy_keeps_the_name_that_its_new_server_lacks(api, server, saved, other):
    save(api, server, BOTH)
    other.roles.filter(name="Veteran").update(name="Veterans")
    target = reward_graph_of(other)
    copied = api.post(f"graphs/{target.pk}/import/", {"copy": saved.pk})
    assert fields(copied)[1] == {"role": "@Veteran"}
    assert "Did you mean @Veterans?" in api.post(f"graphs/{target.pk}/check/", copied.json()).text


def test_another_teams_graph_cannot_be_copied_and_its_ids_tell_nothing(api, world, other_guild, outsider, path):
    theirs = mirror(world, other_guild, outsider.owned_teams.get())
    exported = json.dumps(save(Client(outsider), theirs, graph(LEVEL, ("has_role", {"role": "Veteran"}))))
    assert api.post(f"{path}import/", {"copy": reward_graph_of(theirs).pk}).status_code == 404
    assert fields(api.post(f"{path}import/", {"text": exported}))[1] == {}
    assert api.get(f"{path}library/").json()["graphs"] == []


def test_the_servers_of_my_other_team_are_not_offered(api, world, other_guild, owner, path):
    save(api, mirror(world, other_guild, create_team(name="Second", owner=owner, grants_any_role=True)), BOTH)
    offered = api.get(f"{path}library/").json()
    assert (offered["graphs"], offered["servers"]) == ([], [])


def test_a_file_with_a_byte_order_mark_and_numbers_for_ids_reads_the_same(api, server, path, guild):
    stored = save(api, server, BOTH)
    veteran = role_id(guild, "Veteran")
    text = "\ufeff" + json.dumps({"version": 1, "graph": stored}, indent=2).replace(f'"{veteran}"', veteran)
    assert api.post(f"{path}import/", {"text": text.replace("\n", "\r\n")}).json()["graph"] == stored


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not JSON"),
        ('{"cards": [,]}', "line 1 column 12"),
        ("[]", "A graph is an object"),
        (json.dumps(graph(kind="command")), "custom command's editor"),
        (json.dumps(graph(("make_coffee", {}))), "There is no card of type “make_coffee”"),
        (json.dumps(graph(("level_reached", {"level": 5, "hue": 1}))), "On the card “Level reached: 5”"),
        (json.dumps(graph(LEVEL) | {"options": [5]}), "each with a name"),
        (json.dumps(graph(LEVEL, links=["c1 next c9"])), "c9"),
    ],
)
def test_a_file_that_is_no_graph_is_refused_with_the_cause(api, path, text, words):
    response = api.post(f"{path}import/", {"text": text})
    assert response.status_code == 400
    assert words in response.json()["detail"]
