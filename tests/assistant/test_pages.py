"""An answer's button to the page on which a request belongs."""

import pytest

from assistant import pages
from tests.support.commands import USED, Commands
from tests.support.endpoint import proposes
from tests.support.graphs import VETERAN_OPERATIONS, graph

HELLO = graph(USED, ("reply", {"text": "Hi"}), kind="command")


def suggests(page, *operations, **more):
    return proposes([{"op": "suggest_page", "page": page}, *operations], **more)


def test_a_suggested_page_is_a_button_and_no_proposal(talk, llm, server):
    llm.will(suggests("levels", message=""))
    answer = talk.ask("Double XP for boosters")
    assert (answer["kind"], answer["proposal"]) == ("answer", None)
    assert answer["page"] == {"name": "levels", "button": "Open Levels", "path": f"/servers/{server.pk}/levels/"}


def test_every_page_on_offer_opens(talk, llm, api, server, client, owner):
    command = Commands(api, server).add_graph("hello", ("reply", {"text": "Hi"}))
    client.force_login(owner)
    paths = {}
    for name in pages.pages_for("command"):
        llm.will(suggests(name))
        paths[name] = talk.ask("Elsewhere", HELLO, command="hello")["page"]["path"]
        assert client.get(paths[name]).status_code == 200
    assert paths["command_settings"] == f"/servers/{server.pk}/commands/{command['id']}/"


def test_one_answer_can_edit_this_graph_and_send_the_rest_elsewhere(talk, llm):
    llm.will(suggests("levels", *VETERAN_OPERATIONS))
    answer = talk.ask()
    assert (answer["page"]["name"], len(talk.review(answer)["added"])) == ("levels", 3)


@pytest.mark.parametrize("page", ["https://example.com/", "/admin/", "command_settings", "gone", None, ["levels"]])
def test_only_a_page_of_the_list_gets_a_button(talk, llm, monkeypatch, page):
    monkeypatch.setitem(pages.PAGES, "gone", pages.Page("no_such_route", "Open", "nothing at all"))
    llm.will(suggests(page, message="Look there."))
    answer = talk.ask()
    assert (answer["text"], answer["page"], answer["proposal"]) == ("Look there.", None, None)
    assert "nothing at all" not in llm.prompt()
