import pytest

from tests.support.assistant import Chat
from tests.support.endpoint import proposes
from tests.support.graphs import VETERAN, VETERAN_OPERATIONS, graph, save
from tests.support.people import Client, role_id

TO_THIRTY = [{"op": "set_fields", "card": "c1", "fields": {"level": "30"}}]


def live(api, server):
    return api.get(f"servers/{server.pk}/reward-graph/").json()


def test_nothing_is_saved_until_a_person_applies(chat, model, api, server, guild):
    model.will(proposes(VETERAN_OPERATIONS))
    answer = chat.ask()
    review = chat.review(answer)
    assert [card["type"] for card in review["added"]] == ["level_reached", "is_booster", "give_role"]
    assert review["can_apply"]
    assert live(api, server)["version"] == 0

    applied = chat.apply(answer).json()

    assert applied == live(api, server)
    assert applied["graph"]["cards"][2] == {
        "id": "c3",
        "type": "give_role",
        "fields": {"role": role_id(guild, "Veteran")},
    }
    assert chat.apply(answer, applied["graph"], 1).status_code == 409


def test_what_is_not_named_stays_exactly_as_it_was(chat, model, api, server):
    placed = [card | {"position": {"x": 10.5 * index, "y": 7}} for index, card in enumerate(VETERAN["cards"])]
    before = save(api, server, VETERAN | {"cards": placed})
    model.will(proposes(TO_THIRTY))
    answer = chat.ask(screen=before)

    (change,) = chat.review(answer, before)["changed"][0]["changes"]
    after = chat.apply(answer, before, 1).json()["graph"]

    assert (change["field"], change["old"], change["new"]) == ("level", 25, 30)
    before["cards"][0]["fields"]["level"] = 30
    assert after == before


def test_removing_a_card_removes_its_links_and_its_id_is_never_used_again(chat, model, api, server):
    before = save(api, server, VETERAN)
    model.will(proposes([{"op": "remove_card", "card": "c3"}]))
    answer = chat.ask(screen=before)
    assert chat.review(answer, before)["removed_links"] == [{"from": "c2", "port": "yes", "to": "c3"}]
    after = chat.apply(answer, before, 1).json()["graph"]

    model.will(proposes([{"op": "add_card", "ref": "c3", "id": "c3", "type": "send_dm", "fields": {"text": "Hi"}}]))

    assert [card["id"] for card in chat.review(chat.ask(screen=after), after)["added"]] == ["c4"]


def test_a_whole_graph_is_a_rebuild_that_lists_what_would_vanish(chat, model):
    model.will(proposes(graph=graph(("level_reached", {"level": 25}), ("send_dm", {"text": "Hi"}))))
    answer = chat.ask(screen=VETERAN)
    review = chat.review(answer, VETERAN)
    assert answer["proposal"]["rebuild"]
    assert review["rebuild"]
    assert [card["type"] for card in review["removed"]] == ["is_booster", "give_role"]


def test_a_review_is_against_the_screen_and_lists_unsaved_edits(chat, model, api, server):
    saved = save(api, server, VETERAN)
    model.will(proposes(TO_THIRTY))
    answer = chat.ask(screen=saved)

    saved["cards"][0]["fields"]["level"] = 30
    review = chat.review(answer, saved)

    assert (review["changes_nothing"], review["can_apply"]) == (True, False)
    assert [card["id"] for card in review["unsaved"]["changed"]] == ["c1"]
    assert chat.apply(answer, saved, 1).status_code == 400
    assert chat.finished()[-1]["proposal"]["state"] == "open"


@pytest.mark.parametrize("screen", [graph(), graph(("is_booster", {}))], ids=["deleted", "replaced"])
def test_a_proposal_that_no_longer_fits_names_the_card(chat, model, screen):
    model.will(proposes(TO_THIRTY))
    answer = chat.ask(screen=VETERAN)
    review = chat.review(answer, screen)
    assert (review["problems"][0]["card"], review["can_apply"]) == ("c1", False)
    assert chat.apply(answer, screen).status_code == 400


def test_applying_after_a_teammate_saved_is_a_conflict(chat, model, api, server):
    model.will(proposes(VETERAN_OPERATIONS))
    answer = chat.ask()
    save(api, server, graph(("level_reached", {"level": 2}), ("send_dm", {"text": "Hi"})))
    assert chat.apply(answer).status_code == 409
    assert chat.finished()[-1]["proposal"]["state"] == "open"


def test_a_chat_only_teammate_asks_and_reviews_but_cannot_apply(model, server, teammate):
    chat = Chat(Client(teammate), server)
    model.will(proposes(VETERAN_OPERATIONS))
    answer = chat.ask()
    review = chat.review(answer)
    assert (len(review["added"]), review["can_apply"]) == (3, False)
    assert chat.apply(answer).status_code == 403


def test_discard_and_ask_again_each_withdraw_apply(chat, model, api):
    model.will(proposes(VETERAN_OPERATIONS), proposes(VETERAN_OPERATIONS))
    discarded, replaced = chat.ask("First"), chat.ask("Second")

    api.post(f"proposals/{discarded['proposal']['id']}/discard/")
    assert api.post(f"messages/{replaced['id']}/ask-again/").json() == {"text": "Second"}

    for answer in (discarded, replaced):
        assert not chat.review(answer)["can_apply"]
        assert chat.apply(answer).status_code == 409


def test_the_review_says_when_levels_are_off(chat, model, api):
    model.will(proposes(VETERAN_OPERATIONS))
    answer = chat.ask()
    (notice,) = chat.review(answer)["notices"]
    assert api.patch(notice["url"], notice["patch"]).json()["enabled"]
    assert chat.review(answer)["notices"] == []
