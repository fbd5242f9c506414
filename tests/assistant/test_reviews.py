"""The review says what Apply will do: to unsaved edits, to unfinished cards and to "Once per member" counts."""

import json
from copy import deepcopy

import pytest

from graphs.runtime.versions import reward_graph_of
from tests.support.endpoint import proposes
from tests.support.graphs import VETERAN_OPERATIONS, graph, save


def edited(document, **fields_by_card):
    document = deepcopy(document)
    for card in document["cards"]:
        card["fields"] |= fields_by_card.get(card["id"], {})
    return document


def new_texts(changes):
    return [change["new_text"] for card in changes["changed"] for change in card["changes"]]


def once_paths(*paths):
    """For each (level, XP): level reached → once per member → grant XP."""
    cards = [
        card
        for level, amount in paths
        for card in [("level_reached", {"level": level}), ("once", {}), ("grant_xp", {"amount": amount})]
    ]
    links = [link for n in range(1, len(cards), 3) for link in (f"c{n} next c{n + 1}", f"c{n + 1} yes c{n + 2}")]
    return graph(*cards, links=links)


def once_ids_by_amount(document):
    amounts = {card["id"]: card["fields"].get("amount") for card in document["cards"]}
    return {amounts[link["to"]]: link["from"] for link in document["links"] if link["port"] == "yes"}


def restarts(review):
    return [warning["card"] for warning in review["warnings"] if warning["code"] == "counts_restart"]


def test_an_unsaved_edit_that_the_proposal_overwrites_is_listed_as_dropped(talk, llm, api, server):
    saved = save(api, server, once_paths((5, 100)))
    llm.will(proposes([{"op": "set_fields", "card": "c1", "fields": {"level": 30}}]))
    answer, screen = talk.ask(screen=saved), edited(saved, c1={"level": 7}, c3={"amount": 200})

    review = talk.review(answer, screen)

    assert (new_texts(review["unsaved"]), new_texts(review["dropped"])) == (["200"], ["7"])
    applied = talk.apply(answer, screen, 1).json()["graph"]
    assert applied == review["graph"] == edited(saved, c1={"level": 30}, c3={"amount": 200})


def test_unsaved_edits_that_a_rebuild_undoes_are_listed_as_dropped(talk, llm, api, server):
    saved = save(api, server, once_paths((5, 100)))
    llm.will(proposes(graph=once_paths((6, 100))))
    answer, screen = talk.ask(screen=saved), edited(saved, c3={"amount": 200})
    screen["cards"][1], screen["links"] = {"id": "c4", "type": "send_dm", "fields": {"text": "Hi"}}, []

    review = talk.review(answer, screen)

    assert not any(review["unsaved"].values())
    dropped = review["dropped"]
    assert (new_texts(dropped), dropped["added"][0]["id"], dropped["removed"][0]["id"]) == (["200"], "c4", "c2")
    assert once_ids_by_amount(review["graph"]) == {100: "c2"}


@pytest.mark.parametrize(
    ("paths", "ids"),
    [
        ([(9, 5000), (5, 100)], {100: "c2", 5000: "c5"}),
        ([(2, 1), (5, 100), (9, 5000)], {1: "c8", 100: "c2", 5000: "c5"}),
        ([(5, 5000), (9, 6000)], {5000: "c2", 6000: "c5"}),
        ([(10, 5000)], {5000: "c5"}),
    ],
    ids=["reordered", "a path is put first", "rewards change", "a trigger changes"],
)
def test_a_rebuild_keeps_each_once_card_whatever_ids_the_model_uses(talk, llm, api, server, paths, ids):
    saved = save(api, server, once_paths((5, 100), (9, 5000)))
    llm.will(proposes(graph=once_paths(*paths)))
    review = talk.review(talk.ask(screen=saved), saved)
    assert (once_ids_by_amount(review["graph"]), restarts(review)) == (ids, [])


def test_the_review_says_where_counts_start_again(talk, llm, api, server):
    saved = save(api, server, once_paths((5, 100)))
    again = {"op": "add_card", "ref": "o", "type": "once", "after": "c1"}
    link = {"op": "connect", "from": "o", "port": "yes", "to": "c3"}
    llm.will(proposes([{"op": "remove_card", "card": "c2"}, again, link]))
    assert restarts(talk.review(talk.ask(screen=saved), saved)) == ["c4"]


def test_an_import_recognises_a_backup_and_unchanged_cards_but_not_another_reward(api, server):
    def kept(document):
        path = f"graphs/{reward_graph_of(server).pk}/import/"
        return api.post(path, {"text": json.dumps(document)}).json()["kept_ids"]

    backup = save(api, server, once_paths((5, 100), (9, 5000)))
    assert kept(once_paths((9, 5000), (5, 100)))["c2"] == "c5"
    save(api, server, once_paths((5, 200)))
    assert "c2" not in kept(once_paths((7, 1)))
    assert kept(backup) == {card["id"]: card["id"] for card in backup["cards"]}


def test_the_persons_unfinished_card_uses_no_attempt_and_is_named_in_the_review(talk, llm):
    screen = graph(("level_reached", {"level": 2}), ("send_dm", {}))
    llm.will(proposes([*VETERAN_OPERATIONS, {"op": "connect", "from": "role", "to": "c2"}]))
    answer = talk.ask(screen=screen)
    assert (answer["proposal"]["state"], len(llm.requests)) == ("open", 1)

    review = talk.review(answer, screen)

    assert (review["unfinished"], review["can_apply"]) == (["c2"], False)
    assert talk.apply(answer, screen).status_code == 400
    assert talk.apply(answer, edited(screen, c2={"text": "Hi"})).status_code == 200


def test_a_proposal_does_not_attach_to_another_unsaved_card_with_the_same_id(talk, llm, server):
    screen = graph(("level_reached", {"level": 2}))
    llm.will(proposes([{"op": "add_card", "ref": "x", "type": "grant_xp", "fields": {"amount": 9}, "after": "c1"}]))
    answer = talk.ask(screen=screen)

    (problem,) = talk.review(answer, graph(("level_reached", {"level": 50})))["problems"]

    assert (problem["code"], problem["card"]) == ("replaced_card", "c1")
    assert talk.review(answer, screen)["can_apply"]
    assert reward_graph_of(server).highest_card_number == 1


def test_an_applied_proposal_is_not_shown_as_adding_its_cards_again(talk, llm):
    llm.will(proposes(VETERAN_OPERATIONS))
    answer = talk.ask()
    review = talk.review(answer, talk.apply(answer).json()["graph"])
    assert (review["state"], review["closed_by_you"], review["added"]) == ("applied", True, [])
