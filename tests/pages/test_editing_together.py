"""Two people in one graph, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.test_editor import add_card, button, card, save_as
from tests.pages.test_saving import lose_next_answer
from tests.support.graphs import VETERAN, graph, save
from tests.support.looks import check_page

LINKED = graph(("level_reached", {"level": 5}), ("send_dm", {"text": "One"}), ("send_dm", {"text": "Two"}))


@pytest.fixture
def open_editor(page_of, owner, server):
    def open_editor(user=owner, *, hears=True):
        page = page_of(user, "/livez")
        page.on("dialog", lambda dialog: dialog.accept())
        if not hears:
            # With no websocket, the page learns of a later version only when it saves.
            page.route_web_socket(re.compile("/ws/"), lambda _socket: None)
        page.goto(f"/servers/{server.pk}/rewards/")
        return page

    return open_editor


@pytest.fixture
def live(api, server):
    return lambda: api.get(f"servers/{server.pk}/reward-graph/").json()


def set_field(page, card_id, label, text):
    card(page, card_id).click()
    page.get_by_label(label, exact=True).fill(text)


def add_dm(page, text):
    card(page, "c1").click()
    add_card(page, "send dm")
    page.get_by_label("Text", exact=True).fill(text)


def fields(live):
    return {each["id"]: each["fields"] for each in live()["graph"]["cards"]}


@pytest.mark.parametrize("hears", [True, False])
def test_unrelated_cards_merge_under_their_own_ids_and_undo_takes_back_only_mine(
    api, server, editor, open_editor, live, hears
):
    save(api, server, LINKED)
    mine, theirs = open_editor(hears=hears), open_editor(editor)
    add_dm(mine, "Mine")
    add_dm(theirs, "Theirs")
    set_field(theirs, "c1", "Level", "30")
    save_as(theirs, 2)
    if hears:
        expect(mine.get_by_text("Saved meanwhile by editor")).to_be_visible()
        check_page(mine, "editor-merged")
    save_as(mine, 3)
    assert [fields(live)[each] for each in ("c1", "c4", "c5")] == [{"level": 30}, {"text": "Mine"}, {"text": "Theirs"}]
    assert [link["to"] for link in live()["graph"]["links"] if link["from"] == "c1"] == ["c2", "c5", "c4"]
    assert len({tuple(each["position"].values()) for each in live()["graph"]["cards"]}) == 5

    while button(mine, "Undo").is_enabled():
        button(mine, "Undo").click()
    save_as(mine, 4)
    assert (set(fields(live)), fields(live)["c1"]) == ({"c1", "c2", "c3", "c5"}, {"level": 30})


def test_a_script_that_takes_my_new_cards_id_does_not_take_my_card(api, server, open_editor, live):
    save(api, server, graph(("level_reached", {"level": 5}), ("send_dm", {"text": "One"})))
    page = open_editor()
    add_dm(page, "Mine")
    save(api, server, LINKED)
    save_as(page, 3)
    assert (fields(live)["c3"], fields(live)["c3b"]) == ({"text": "Two"}, {"text": "Mine"})


def test_each_clash_is_asked_about_also_after_a_reload(api, server, editor, open_editor, live):
    save(api, server, LINKED)
    mine, theirs = open_editor(), open_editor(editor)
    set_field(mine, "c1", "Level", "30")
    set_field(mine, "c3", "Text", "Edited")
    set_field(theirs, "c1", "Level", "40")
    card(theirs, "c3").click()
    button(theirs, "Delete card").click()
    save_as(theirs, 2)

    mine.reload()
    level, deleted = mine.locator(".clash").filter(has_text="(c1)"), mine.locator(".clash").filter(has_text="(c3)")
    expect(level).to_contain_text(re.compile("editor.*40.*30"))
    expect(deleted).to_contain_text(re.compile("deleted.*Edited"))
    expect(button(mine, "Save")).to_be_disabled()
    check_page(mine, "editor-clash")
    button(level, "Use the saved one").click()
    button(deleted, "Keep mine").click()
    save_as(mine, 3)
    assert fields(live) == {"c1": {"level": 40}, "c2": {"text": "One"}, "c3": {"text": "Edited"}}
    assert live()["graph"]["links"] == LINKED["links"]


def test_undoing_the_edit_that_clashed_shows_the_live_version(api, server, open_editor):
    save(api, server, VETERAN)
    page = open_editor()
    set_field(page, "c1", "Level", "30")
    save(api, server, LINKED)
    expect(page.locator(".clash")).to_be_visible()
    button(page, "Undo").click()
    expect(page.get_by_text("Version 2 is live")).to_be_visible()
    expect(page.get_by_label("Level", exact=True)).to_have_value("5")


@pytest.mark.parametrize("edits_on", [False, True])
def test_a_save_whose_answer_was_lost_blames_nobody(api, server, open_editor, live, edits_on):
    save(api, server, VETERAN)
    page = open_editor(hears=False)
    add_dm(page, "Mine")
    lose_next_answer(page, "PUT")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    if edits_on:
        page.get_by_label("Text", exact=True).fill("Mine, edited")
    save_as(page, 2 + edits_on)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert (live()["version"], len(fields(live))) == (2 + edits_on, 4)


def test_a_card_added_with_no_connection_survives_a_reload(api, server, open_editor, live):
    save(api, server, LINKED)
    page = open_editor()
    expect(card(page, "c1")).to_be_visible()
    page.context.set_offline(True)
    add_dm(page, "Offline")
    page.context.set_offline(False)
    page.reload()
    expect(page.get_by_text("Your unsaved edits were restored.")).to_be_visible()
    save_as(page, 2)
    assert {"text": "Offline"} in fields(live).values()


def test_delete_removes_the_card_with_the_focus(api, server, open_editor):
    save(api, server, VETERAN)
    page = open_editor()
    card(page, "c1").click()
    card(page, "c3").focus()
    page.keyboard.press("Delete")
    expect(card(page, "c3")).to_have_count(0)
    expect(card(page, "c1")).to_be_visible()
