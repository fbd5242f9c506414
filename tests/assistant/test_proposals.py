import pytest

from graphs.levels.xp import settings_of
from graphs.models import SavedGraph
from tests.support.assistant import Talk
from tests.support.endpoint import proposes
from tests.support.graphs import VETERAN, VETERAN_OPERATIONS, graph, save
from tests.support.people import Client, channel_id, role_id

TO_THIRTY = [{"op": "set_fields", "card": "c1", "fields": {"level": "30"}}]


def live(api, server):
    return api.get(f"servers/{server.pk}/reward-graph/").json()


def test_nothing_is_saved_until_a_person_applies(talk, llm, api, server, guild):
    llm.will(proposes(VETERAN_OPERATIONS))
    answer = talk.ask()
    review = talk.review(answer)
    assert [card["type"] for card in review["added"]] == ["level_reached", "is_booster", "give_role"]
    assert review["can_apply"]
    assert live(api, server)["version"] == 0

    applied = talk.apply(answer).json()

    assert applied == live(api, server)
    assert applied["graph"]["cards"][2] == {
        "id": "c3",
        "type": "give_role",
        "fields": {"role": role_id(guild, "Veteran")},
    }
    assert talk.apply(answer, applied["graph"], 1).status_code == 409


def test_what_is_not_named_stays_exactly_as_it_was(talk, llm, api, server):
    placed = [card | {"position": {"x": 10.5 * index, "y": 7}} for index, card in enumerate(VETERAN["cards"])]
    before = save(api, server, VETERAN | {"cards": placed})
    llm.will(proposes(TO_THIRTY))
    answer = talk.ask(screen=before)

    (change,) = talk.review(answer, before)["changed"][0]["changes"]
    after = talk.apply(answer, before, 1).json()["graph"]

    assert (change["field"], change["old"], change["new"]) == ("level", 25, 30)
    before["cards"][0]["fields"]["level"] = 30
    assert after == before


def test_removing_a_card_removes_its_links_and_its_id_is_never_used_again(talk, llm, api, server):
    before = save(api, server, VETERAN)
    llm.will(proposes([{"op": "remove_card", "card": "c3"}]))
    answer = talk.ask(screen=before)
    assert talk.review(answer, before)["removed_links"] == [{"from": "c2", "port": "yes", "to": "c3"}]
    after = talk.apply(answer, before, 1).json()["graph"]

    card = {"op": "add_card", "ref": "c3", "id": "c3", "type": "send_dm", "fields": {"text": "Hi"}, "after": "c2"}
    llm.will(proposes([card]))

    assert [card["id"] for card in talk.review(talk.ask(screen=after), after)["added"]] == ["c4"]


def test_a_whole_graph_is_a_rebuild_that_lists_what_would_vanish(talk, llm):
    llm.will(proposes(graph=graph(("level_reached", {"level": 25}), ("send_dm", {"text": "Hi"}))))
    answer = talk.ask(screen=VETERAN)
    review = talk.review(answer, VETERAN)
    assert answer["proposal"]["rebuild"]
    assert review["rebuild"]
    assert [card["type"] for card in review["removed"]] == ["is_booster", "give_role"]


def test_a_review_is_against_the_screen_and_lists_unsaved_edits(talk, llm, api, server):
    saved = save(api, server, VETERAN)
    llm.will(proposes(TO_THIRTY))
    answer = talk.ask(screen=saved)

    saved["cards"][0]["fields"]["level"] = 30
    review = talk.review(answer, saved)

    assert (review["changes_nothing"], review["can_apply"]) == (True, False)
    assert [card["id"] for card in review["unsaved"]["changed"]] == ["c1"]
    assert talk.apply(answer, saved, 1).status_code == 400
    assert talk.finished()[-1]["proposal"]["state"] == "open"


@pytest.mark.parametrize("screen", [graph(), graph(("is_booster", {}))], ids=["deleted", "replaced"])
def test_a_proposal_that_no_longer_fits_names_the_card(talk, llm, screen):
    llm.will(proposes(TO_THIRTY))
    answer = talk.ask(screen=VETERAN)
    review = talk.review(answer, screen)
    assert (review["problems"][0]["card"], review["can_apply"]) == ("c1", False)
    assert "(c1)" in review["problems"][0]["place"]
    assert talk.apply(answer, screen).status_code == 400


def test_applying_after_a_teammate_saved_is_a_conflict(talk, llm, api, server):
    llm.will(proposes(VETERAN_OPERATIONS))
    answer = talk.ask()
    save(api, server, graph(("level_reached", {"level": 2}), ("send_dm", {"text": "Hi"})))
    assert talk.apply(answer).status_code == 409
    assert talk.finished()[-1]["proposal"]["state"] == "open"


def test_a_chat_only_teammate_asks_and_reviews_but_cannot_apply(llm, server, teammate):
    talk = Talk(Client(teammate), server)
    llm.will(proposes(VETERAN_OPERATIONS))
    answer = talk.ask()
    review = talk.review(answer)
    assert (len(review["added"]), review["can_apply"]) == (3, False)
    assert talk.apply(answer).status_code == 403


def test_discard_and_ask_again_each_withdraw_apply(talk, llm, api):
    llm.will(proposes(VETERAN_OPERATIONS), proposes(VETERAN_OPERATIONS))
    discarded, replaced = talk.ask("First"), talk.ask("Second")

    api.post(f"proposals/{discarded['proposal']['id']}/discard/")
    assert api.post(f"messages/{replaced['id']}/ask-again/").json() == {"text": "Second"}

    for answer in (discarded, replaced):
        assert not talk.review(answer)["can_apply"]
        assert talk.apply(answer).status_code == 409


def test_the_review_says_when_levels_are_off(talk, llm, api):
    llm.will(proposes(VETERAN_OPERATIONS))
    answer = talk.ask()
    (notice,) = talk.review(answer)["notices"]
    assert api.patch(notice["url"], notice["patch"]).json()["enabled"]
    assert talk.review(answer)["notices"] == []


def test_the_review_rehearses_against_the_live_graph(talk, llm):
    llm.will(proposes(VETERAN_OPERATIONS))
    (row,) = talk.review(talk.ask())["rehearsal"]["rows"]
    assert row["text"] == "A booster reaches level 25: before, nothing; after, gets @Veteran"
    assert row["near_miss"]


def test_a_wordle_reward_asked_for_in_portuguese(talk, llm, guild):
    llm.will(
        proposes(
            [
                {"op": "add_card", "ref": "w", "type": "wordle_solved", "fields": {"max_guesses": "3"}},
                {"op": "add_card", "ref": "x", "type": "grant_xp", "fields": {"amount": 200}},
                {
                    "op": "add_card",
                    "ref": "m",
                    "type": "send_message",
                    "fields": {"channel": "#general", "text": "Parabéns!"},
                },
                {"op": "connect", "from": "w", "port": "next", "to": "x"},
                {"op": "connect", "from": "x", "port": "next", "to": "m"},
            ]
        )
    )
    question = "Wordle em três tentativas ou menos: 200 XP e parabéns em #general"
    cards = talk.apply(talk.ask(question)).json()["graph"]["cards"]
    assert question in llm.prompt()
    assert [card["fields"] for card in cards] == [
        {"max_guesses": 3},
        {"amount": 200},
        {"channel": channel_id(guild, "general"), "text": "Parabéns!"},
    ]


def test_an_answer_can_change_nothing_but_its_graph(talk, llm, server):
    llm.will(
        proposes([{"op": "set_settings", "enabled": True}]), proposes(VETERAN_OPERATIONS, settings={"enabled": True})
    )
    assert talk.apply(talk.ask()).status_code == 200
    assert talk.finished()[1]["kind"] == "attempt"
    assert not settings_of(server).enabled


EMPTY_COMMAND = graph(kind="command")
USED = {"op": "add_card", "ref": "used", "type": "command_used", "fields": {}}
REPLIES = [
    USED,
    {"op": "add_card", "ref": "reply", "type": "reply", "fields": {"text": "You chose {flavour}."}},
    {"op": "connect", "from": "used", "port": "next", "to": "reply"},
]


@pytest.fixture
def command(server):
    return SavedGraph.objects.create(server=server, kind="command", name="order", variables={"flavour": "a flavour"})


def test_a_commands_graph_needs_its_reply_and_takes_only_its_own_proposal(talk, llm, api, server, command):
    llm.will(proposes([USED]), proposes(REPLIES))
    answer = talk.ask("Echo the flavour", EMPTY_COMMAND, command="order")

    assert "Reply" in talk.finished()[1]["proposal"]["problems"][0]["message"]
    assert "flavour" in llm.requests[0]["messages"][0]["content"]
    assert talk.apply(answer, graph()).status_code == 400
    assert talk.apply(answer, EMPTY_COMMAND).status_code == 200
    assert (api.get(f"graphs/{command.pk}/").json()["version"], live(api, server)["version"]) == (1, 0)


def test_a_question_must_be_about_a_graph_that_this_server_has(talk, command):
    assert talk.send(screen=EMPTY_COMMAND, command="missing").status_code == 404
    assert talk.send(screen=EMPTY_COMMAND, graph_id=command.pk + 100).status_code == 404
    assert talk.send(screen=EMPTY_COMMAND).status_code == 400
    assert talk.state()["messages"] == []


def test_who_applied_it_is_still_shown_after_its_command_is_deleted(talk, llm, api, command):
    llm.will(proposes(REPLIES))
    answer = talk.ask("Echo the flavour", EMPTY_COMMAND, command="order")
    talk.apply(answer, EMPTY_COMMAND)
    command.delete()
    proposal = talk.finished()[-1]["proposal"]
    assert (proposal["state"], proposal["closed_by"], proposal["graph"]) == ("applied", "owner", None)
    assert talk.apply(answer, EMPTY_COMMAND).status_code == 404


def test_a_chat_only_teammate_closes_their_own_proposals_and_nobody_elses(talk, llm, api, server, teammate):
    Talk(api, server)
    theirs = Talk(Client(teammate), server, talk.id)
    llm.otherwise = proposes(VETERAN_OPERATIONS)
    owners, own = talk.ask("First"), theirs.ask("Second")

    assert theirs.api.post(f"proposals/{owners['proposal']['id']}/discard/").status_code == 403
    assert theirs.api.post(f"messages/{owners['id']}/ask-again/").json() == {"text": "First"}
    assert theirs.api.delete(f"conversations/{talk.id}/").status_code == 403
    assert theirs.api.post(f"proposals/{own['proposal']['id']}/discard/").status_code == 204
    assert talk.apply(owners).status_code == 200
