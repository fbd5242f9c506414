"""Notes and groups are kept with a graph, and are no part of what it does."""

import json

import pytest

from assistant.compact import graph_for_model
from graphs.document.graph import MAX_NOTE_CHARACTERS, MAX_NOTES, read_graph
from graphs.engine.diff import compare
from graphs.engine.operations import Editing, read_operations
from graphs.runtime.versions import reward_graph_of, scope_of
from tests.support.graphs import VETERAN, save

NOTE = {"id": "n1", "text": "Ask <b>Mirri</b> first", "position": {"x": 5, "y": -80}}
GROUP = {"id": "g1", "name": "Boosters only", "cards": ["c2", "c3"]}
ANNOTATED = VETERAN | {"notes": [NOTE], "groups": [GROUP]}


def annotations(document):
    return document.get("notes"), document.get("groups")


def test_a_graph_without_them_is_stored_as_it_always_was(api, server):
    assert list(save(api, server, VETERAN | {"notes": [], "groups": []})) == ["format", "kind", "cards", "links"]


def test_they_survive_saving_export_import_and_restoring(api, server):
    path = f"graphs/{reward_graph_of(server).pk}/"
    assert annotations(save(api, server, ANNOTATED)) == ([NOTE], [GROUP])
    exported = api.get(f"{path}export/?names=true").content.decode()
    assert annotations(api.post(f"{path}import/", {"text": exported}).json()["graph"]) == ([NOTE], [GROUP])
    save(api, server, VETERAN)
    assert annotations(api.post(f"{path}versions/1/restore/", {"version": 2}).json()["graph"]) == ([NOTE], [GROUP])


def test_they_survive_the_assistants_edits_and_it_never_reads_them(server):
    scope, graph = scope_of(reward_graph_of(server)), read_graph(ANNOTATED)
    edited = Editing(graph, scope).apply(read_operations([{"op": "remove_card", "card": "c2"}])).graph
    assert annotations(edited.as_json()) == ([NOTE], [GROUP | {"cards": ["c3"]}])
    rebuilt = Editing(graph, scope).rebuild(read_graph(VETERAN).renamed({"c1": "a", "c2": "b", "c3": "c"})).graph
    assert annotations(rebuilt.as_json()) == ([NOTE], [GROUP])
    assert graph.renamed({"c2": "x"}).groups[0].cards == ("x", "c3")
    assert graph_for_model(graph, scope) == graph_for_model(read_graph(VETERAN), scope)
    assert not compare(read_graph(VETERAN), graph)


def test_a_card_is_in_one_group_and_an_empty_group_goes(api, server):
    others = [{"id": "g2", "name": "", "cards": ["c1", "c1", "c2"]}, {"id": "g3", "name": "", "cards": ["gone"]}]
    stored = save(api, server, VETERAN | {"groups": [GROUP, *others]})
    assert [group["cards"] for group in stored["groups"]] == [["c2", "c3"], ["c1"]]


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"notes": [NOTE | {"id": str(number)} for number in range(MAX_NOTES + 1)]}, "at most 100 notes"),
        ({"notes": [NOTE | {"text": "x" * (MAX_NOTE_CHARACTERS + 1)}]}, "notes.0.text"),
        ({"notes": [NOTE, NOTE]}, "the same id"),
        ({"groups": [GROUP | {"name": "x" * 81}]}, "groups.0.name"),
        ({"groups": "all"}, "groups"),
    ],
)
def test_too_many_too_long_or_malformed_ones_are_refused(api, server, parts, said):
    response = api.put(f"servers/{server.pk}/reward-graph/", {"version": 0, "graph": VETERAN | parts})
    assert response.status_code == 400
    assert said in json.dumps(response.json())
