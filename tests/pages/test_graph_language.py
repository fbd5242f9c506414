"""Values, formulas, other members, loops and schedules in the editor, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from graphs.language.events import Event
from graphs.runtime.live import fire
from tests.pages.test_editor import add_card, button, card, save_as
from tests.support.browser import pick, screenshot
from tests.support.commands import Commands, option
from tests.support.graphs import graph, save
from tests.support.looks import check_page
from tests.support.people import role_id
from tomori.discord.events import Member

JOINED = ("member_joined", {})
DMS = [("send_dm", {"text": text}) for text in ("One", "Two", "Three")]


def field(page, label):
    return page.get_by_label(label, exact=True)


@pytest.fixture
def rewards(api, server, page_of, owner):
    """`rewards(graph, "c2")` saves the graph, and opens it at that card."""

    def rewards(document, selected=""):
        save(api, server, document)
        page = page_of(owner, f"/servers/{server.pk}/rewards/?card={selected}")
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    return rewards


@pytest.fixture
def live(api, server):
    return lambda: api.get(f"servers/{server.pk}/reward-graph/").json()["graph"]


def links_of(document, card_id):
    return {each["port"]: each["to"] for each in document["links"] if each["from"] == card_id}


def test_names_are_completed_by_keyboard_and_a_formula_shows_its_result_or_mistake(rewards, live):
    page = rewards(graph(JOINED), "c1")
    keys, result = page.keyboard, page.locator(".formula-result")
    add_card(page, "set value")
    expect(field(page, "Value")).to_be_focused()
    keys.type("member.coins")
    keys.press("Tab")
    keys.type("{coi")
    expect(button(page, "{member.coins}")).to_be_visible()
    keys.press("Tab")
    keys.type(" +")
    expect(page.locator(".inspector")).to_contain_text("ends too early")
    keys.type(" ma")
    expect(button(page, "max(")).to_be_visible()
    keys.press("ArrowDown")
    check_page(page, "formula-completion")
    keys.type("\n2, 5)")
    expect(result).to_have_text("= 5 (number)")

    add_card(page, "grant xp")
    field(page, "Amount").fill("10")
    button(page, "Use a formula for “Amount”").click()
    field(page, "Amount").press("End")
    keys.type(" * {member.c")
    expect(button(page, "{member.coins}")).to_be_visible()
    keys.press("Enter")
    expect(result).to_have_text("= 50 (number)")
    page.reload()
    card(page, "c3").click()
    expect(field(page, "Amount")).to_have_value("10 * {member.coins}")
    save_as(page, 2)
    assert [each["fields"] for each in live()["cards"][1:]] == [
        {"value": "member.coins", "to": "{member.coins} + max(2, 5)"},
        {"amount": "10 * {member.coins}"},
    ]


def test_links_stay_with_their_rows_when_cases_and_weights_are_edited(rewards, live):
    switch, pick = ("switch", {"value": "{name}", "cases": ["a", "ab", "c"]}), ("random_pick", {"weights": [1, 2, 3]})
    links = ["c1 next c2", "c2 a c3", "c2 ab c4", "c2 c c5", "c2 other c6", "c6 1 c3", "c6 2 c4", "c6 3 c5"]
    page = rewards(graph(JOINED, switch, *DMS, pick, links=links), "c2")
    field(page, "Case 2").press("End")
    page.keyboard.press("Backspace")
    expect(page.locator(".inspector")).to_contain_text("Each case must differ")
    page.keyboard.press("Backspace")
    page.keyboard.type('a "big" hat')
    button(page, "Move “Case 2” up").click()
    button(page, "Remove “Case 3”").click()
    button(page, "Add a row").click()
    page.keyboard.type("new")
    expect(card(page, "c2").locator(".source")).to_have_text(['a "big" hat', "a", "new", "other"])
    card(page, "c2").locator(".source", has_text="new").drag_to(card(page, "c5").locator(".target"))
    expect(page.locator(".react-flow__edge")).to_have_count(8)
    check_page(page, "switch")

    card(page, "c6").click()
    button(page, "Remove “Weight 1”").click()
    button(page, "Undo").click()
    button(page, "Move “Weight 3” up").click()
    button(page, "Remove “Weight 1”").click()
    save_as(page, 2)
    assert links_of(live(), "c2") == {"a": "c3", 'a "big" hat': "c4", "new": "c5", "other": "c6"}
    assert (live()["cards"][5]["fields"], links_of(live(), "c6")) == ({"weights": [3, 2]}, {"1": "c5", "2": "c4"})
    button(page, "Version history").click()
    button(page, "Compare").click()
    expect(page.locator(".change-canvas .card-note")).to_have_text(["Changed", "Changed"])
    page.locator(".change-canvas").scroll_into_view_if_needed()
    screenshot(page, "switch-history")


def test_a_list_of_ports_and_its_links_are_merged_as_one(api, server, rewards, live):
    def picking(*weights):
        return graph(
            JOINED, ("random_pick", {"weights": weights}), *DMS[:2], links=["c1 next c2", "c2 1 c3", "c2 2 c4"]
        )

    page = rewards(picking(9, 1), "c2")
    button(page, "Move “Weight 2” up").click()
    save(api, server, picking(99, 1))
    expect(page.locator(".clash")).to_contain_text(re.compile("99, 1.*1, 9"))
    button(page, "Use the saved one").click()
    field(page, "Weight 2").fill("2")
    save_as(page, 3)
    assert (live()["cards"][1]["fields"], links_of(live(), "c2")) == ({"weights": [99, 2]}, {"1": "c3", "2": "c4"})


def test_a_schedule_is_picked_in_words_and_shows_its_next_times(rewards, live):
    page = rewards(graph(("schedule", {"cron": "*/20 9 * * *"})), "c1")
    times = page.locator(".next-times li")
    expect(field(page, "A cron expression")).to_have_value("*/20 9 * * *")
    field(page, "When").select_option(label="On chosen days")
    field(page, "Fri").check()
    field(page, "Mon").uncheck()
    field(page, "At").fill("18:30")
    field(page, "Time zone").fill("Asia/Tokyo")
    expect(page.get_by_text("Next, in Asia/Tokyo")).to_be_visible()
    expect(times).to_have_text([re.compile("Fri.*18:30")] * 3)
    expect(card(page, "c1")).to_contain_text("Fri at 18:30")
    check_page(page, "schedule")
    save_as(page, 2)
    assert live()["cards"][0]["fields"] == {"cron": "30 18 * * 5", "timezone": "Asia/Tokyo"}
    field(page, "When").select_option(label="Every month")
    field(page, "On day").select_option(label="The last")
    save_as(page, 3)
    assert live()["cards"][0]["fields"]["cron"] == "30 18 L * *"


def test_a_role_and_a_member_come_from_a_commands_options(api, server, guild, page_of, owner):
    commands = Commands(api, server)
    command = commands.add(mode="graph", options=[option("friend", "user", required=True), option("colour", "role")])
    page = page_of(owner, f"/{commands.path}{command['id']}/graph/?card=c2")
    add_card(page, "give role")
    expect(field(page, "Who").locator("option").first).to_have_text("{friend}")
    expect(page.get_by_text("Allowed roles")).to_have_count(0)
    field(page, "Who").select_option("friend")
    pick(field(page, "Role"), "{colour}")
    expect(page.locator(".inspector")).to_contain_text("list what it may be")
    for number, name in enumerate(["Regular", "Veteran"], 1):
        button(page, "Add a row").click()
        pick(field(page, f"Role {number}"), f"@{name}")
    check_page(page, "allowed-roles")
    save_as(page, 2)
    allowed = [role_id(guild, "Regular"), role_id(guild, "Veteran")]
    fields = commands.graph_of(command)["graph"]["cards"][2]["fields"]
    assert fields == {"who": "friend", "role": "{colour}", "allowed_roles": allowed}


def test_test_and_the_run_log_show_values_loops_and_why_a_run_failed(server, rewards):
    cards = [
        ("set_value", {"value": "server.share", "to": "100 / ({member.debt} + 1)"}),
        ("add_to_list", {"value": "server.days", "item": "{today}"}),
        ("for_each", {"among": "list", "list": "{server.days}"}),
        ("send_dm", {"text": "Day {position}: {each}"}),
        ("set_value", {"value": "member.debt", "to": "-1"}),
    ]
    page = rewards(graph(JOINED, *cards, links=["c1 next c2", "c2 next c3", "c3 next c4", "c4 each c5", "c4 next c6"]))
    outcome = page.locator(".tester").get_by_role("status")
    button(page, "Test").click()
    field(page, "{member.debt}").fill("-1")
    expect(outcome).to_contain_text(re.compile("undone.*zero"))
    field(page, "{member.debt}").fill("3")
    field(page, "Date and time").fill("2031-03-01T10:00")
    button(page, "+1 day").click()
    button(page, "Add a row").click()
    field(page, "{server.days} 1").fill("2030-12-25T00:00")
    expect(outcome).to_contain_text(re.compile("becomes “25”.*Day 1: .*2030.*Day 2: .*2031"))
    expect(field(page, "Date and time")).to_have_value("2031-03-02T10:00")
    expect(page.locator(".test-path .badge")).to_have_text(["Item 1", "Item 2"])
    expect(card(page, "c5")).to_contain_text("Ran 2 times")
    expect(page.locator(".react-flow__edge.lit")).to_have_count(5)
    check_page(page, "test-values")

    for name in ("Fox", "Wren", "Fox"):
        joined = Event("member_joined", Member.from_row(server.members.get(name=name)), {})
        fire(server, [(f"test:{server.graph_runs.count()}", joined)])
    page.get_by_role("link", name="Run log").click()
    expect(page.get_by_role("article").first).to_contain_text(re.compile("Failed.*zero", re.DOTALL))
    expect(page.get_by_role("article").nth(1)).to_contain_text(re.compile("Item 1.*Item 2.*After the loop"))
    check_page(page, "run-log-values")


def test_a_loop_shows_the_fields_of_its_choice_and_its_member_can_be_acted_on(api, server, rewards, live):
    api.post(f"servers/{server.pk}/values/", {"name": "member.points", "type": "number"})
    page = rewards(graph(("schedule", {"cron": "0 9 * * *"})), "c1")
    add_card(page, "for each")
    field(page, "Among").select_option("top")
    expect(field(page, "How many")).to_be_visible()
    field(page, "Among").select_option("matching")
    expect(field(page, "How many")).to_have_count(0)
    field(page, "Value").fill("poi")
    button(page, "member.points").click()
    field(page, "Test").select_option(">")
    field(page, "Compared with").fill("{server.member_count} * 0 + 7")
    expect(page.locator(".formula-result")).to_have_text("= 7 (number)")
    check_page(page, "for-each")
    add_card(page, "send dm")
    field(page, "Who").select_option("each")
    field(page, "Text").press_sequentially("You have {each.poi")
    page.keyboard.press("Tab")
    save_as(page, 2)
    assert links_of(live(), "c2") == {"each": "c3"}
    assert live()["cards"][2]["fields"] == {"who": "each", "text": "You have {each.points}"}
