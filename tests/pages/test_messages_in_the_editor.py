"""Buttons, menus, forms, previews, the gallery and webhooks in the editor, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from graphs.editor.starters import starters_for
from tests.pages.test_editor import add_card, button, card, save_as
from tests.pages.test_graph_language import field, live, rewards  # noqa: F401
from tests.support.browser import pick, screenshot
from tests.support.commands import Commands
from tests.support.graphs import graph, save
from tests.support.looks import check_page
from tomori.discord.models import OutboxItem

JOINED = ("member_joined", {})


def group(page, name):
    return page.get_by_role("group", name=name, exact=True)


def test_buttons_are_added_previewed_reordered_and_given_their_triggers(rewards, live):  # noqa: F811
    page = rewards(graph(JOINED, ("send_message", {"channel": "general", "text": "Hi"})), "c2")
    preview = page.get_by_role("region", name="Preview")
    field(page, "Text").fill("**Hello** {member}")
    expect(preview).to_contain_text("Hello @Alex")
    expect(preview.get_by_text("@Alex")).to_be_in_viewport()
    expect(group(page, "Buttons")).to_have_count(0)
    page.get_by_text("More options").click()
    screenshot(page, "plain-message")
    button(page, "Buttons").click()
    page.keyboard.type("wave")
    page.keyboard.press("Tab")
    page.keyboard.type("Wave at {nam")
    page.keyboard.press("Tab")
    field(group(page, "Button 1"), "Emoji").fill("no emoji")
    expect(page.locator(".inspector")).to_contain_text("Give one emoji")
    expect(preview).to_contain_text("Wave at Alex")
    field(group(page, "Button 1"), "Emoji").fill(":wave:")
    button(page, "Add: Button").click()
    page.keyboard.type("bow")
    field(group(page, "Button 2"), "Label").fill("Bow")
    button(page, "Move “Button 2” up").click()
    expect(preview.locator(".discord-button")).to_have_text(["Bow", "👋 Wave at Alex"])
    check_page(page, "buttons")

    page.reload()
    card(page, "c2").click()
    button(page, "Add “Button pressed” for “wave”").click()
    expect(field(page.get_by_role("region", name="Button pressed"), "Name")).to_have_value("wave")
    button(page, "Add card").click()
    button(page, "Buttons and forms").click()
    check_page(page, "palette-topic")
    page.get_by_role("dialog").get_by_role("button", name="Button pressed").click()
    button(page, "bow").click()
    add_card(page, "reply")
    field(page, "Text").fill("Bowed")
    save_as(page, 2)
    saved = [each["fields"] for each in live()["cards"]]
    assert saved[1]["buttons"] == [
        {"name": "bow", "label": "Bow"},
        {"name": "wave", "label": "Wave at {name}", "emoji": "👋"},
    ]
    assert [each["name"] for each in saved[2:4]] == ["wave", "bow"]


def test_edits_to_different_buttons_are_both_kept(api, server, rewards, live):  # noqa: F811
    def panel(first):
        links = [{"name": name, "label": label, "url": "https://a.example"} for name, label in ("a" + first, "bB")]
        return graph(("panel", {"channel": "general", "text": "Links", "buttons": links}))

    page = rewards(panel("A"), "c1")
    field(group(page, "Button 2"), "Label").fill("Mine")
    save(api, server, panel("T"))
    page.reload()
    expect(card(page, "c1")).to_contain_text(re.compile("a · T.*b · Mine"))
    expect(card(page, "c1").locator(".react-flow__handle")).to_have_count(0)
    save_as(page, 3)
    assert [each["label"] for each in live()["cards"][0]["fields"]["buttons"]] == ["T", "Mine"]


def add_template(page, starter):
    button(page, "Templates, import and export").click()
    page.get_by_role("searchbox", name="Search templates").fill(starter.label)
    page.get_by_role("button", name=re.compile(f"^{re.escape(starter.label)} ")).click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("combobox")).to_have_count(len(starter.asks))
    for choice, ask in zip(dialog.get_by_role("combobox").all(), starter.asks, strict=True):
        pick(choice, "#general" if ask.kind == "channel" else "@Veteran" if ask.acts else "@Regular")
    if starter.options:
        button(page, "Add the options").click()
        expect(page.get_by_text("Options added")).to_be_visible()
    screenshot(page, f"template-{starter.label}")
    dialog.get_by_role("button", name=re.compile("Replace my cards|Add the cards")).click()
    expect(dialog).to_have_count(0)


def test_each_reward_template_is_found_filled_in_and_saved(server, page_of, owner):
    server.roles.update(mentionable=True)
    page = page_of(owner, f"/servers/{server.pk}/rewards/")
    button(page, "Start from a template").click()
    expect(page.locator(".gallery")).to_contain_text("I agree")
    check_page(page, "gallery")
    page.get_by_role("searchbox").fill("no such thing")
    expect(page.get_by_text("No template matches")).to_be_visible()
    button(page, "Close").click()
    for version, starter in enumerate(starters_for("reward"), 1):
        add_template(page, starter)
        save_as(page, version)


@pytest.fixture
def command_from(api, server, page_of, owner):
    commands, page = Commands(api, server), page_of(owner, "/me/")

    def command_from(starter, name="try"):
        page.goto(f"/{commands.path}{commands.add(name, mode='graph')['id']}/graph/")
        add_template(page, starter)
        return page

    return command_from


def test_each_command_template_is_added_with_its_options_and_saved(command_from):
    for number, starter in enumerate(starters_for("command")):
        save_as(command_from(starter, f"command{number}"), 2)


def test_a_form_is_filled_in_and_its_buttons_are_pressed_in_test(command_from):
    page = command_from(next(each for each in starters_for("command") if each.label == "Application form"))
    button(page, "Test").click()
    chat = page.get_by_role("region", name="In Discord")
    for age in ("30", "31"):
        field(chat, "How old are you?").fill(age)
        field(chat, "Why do you apply?").fill("I like **it**")
        screenshot(page, "test-form")
        button(chat, "Submit").click()
        expect(chat).to_contain_text(re.compile(rf"@Alex applies.*{age}.*I like \*\*it\*\*.*Only Alex sees this"))
        field(chat, "Press as").select_option(label="Robin")
        button(chat, "Accept").click()
        expect(chat).to_contain_text(re.compile("Only Robin sees this.*needs one of these roles: @Regular"))
        if age == "30":
            check_page(page, "test-chat")
        field(chat, "With @Regular").check()
        button(chat, "Accept").click()
        expect(chat).to_contain_text(re.compile(r"\(edited\).*Accepted by @Robin.*DM to Alex"))
        expect(button(chat, "Accept")).to_have_count(0)
        expect(page.locator(".tester [role=status]")).to_contain_text(re.compile("Alex: .*@Veteran"))
        button(chat, "Start again").click()


def test_a_webhooks_address_is_shown_once_and_replaced(rewards, client):  # noqa: F811
    page = rewards(graph(JOINED))
    add_card(page, "webhook")
    expect(page.get_by_text("Save the graph, and then")).to_be_visible()
    button(page, "Add a row").click()
    page.keyboard.type("user.name")
    add_card(page, "send message")
    pick(field(page, "Channel"), "#general")
    field(page, "Text").press_sequentially("From {user_")
    button(page, "{user_name}").click()
    save_as(page, 2)
    page.goto(page.url + "?card=c2")
    button(page, "Make an address").click()
    first = field(page, "Address").input_value()
    expect(page.locator(".inspector pre")).to_contain_text(f"""-d '{{"user.name":"Hello"}}' {first}""")
    check_page(page, "webhook")
    page.goto(page.url + "?card=c2")
    expect(page.get_by_text("shown only once")).to_be_visible()
    button(page, "Replace the address").click()
    paths = [each[each.index("/hooks/") :] for each in (first, field(page, "Address").input_value())]
    assert [client.post(path, {}, "application/json").status_code for path in paths] == [404, 204]
    assert OutboxItem.objects.filter(kind="send_message").count() == 1


def test_a_menu_opens_a_form_whose_answer_edits_the_message_and_history_tells_it(rewards, live):  # noqa: F811
    page = rewards(graph(JOINED, ("send_message", {"channel": "general", "text": "Choose"})), "c2")
    preview, menu = page.get_by_role("region", name="Preview"), group(page, "Menu")
    page.get_by_text("More options").click()
    button(page, "Ping members").click()
    field(page, "Who 1").select_option(label="The event's member")
    button(page, "Menu").click()
    page.keyboard.type("meal")
    button(group(menu, "Options"), "Add a row").click()
    page.keyboard.type("Soup")
    expect(preview).to_contain_text(re.compile("@Alex Choose.*Make a selection"))
    screenshot(page, "menu")
    button(page, "Add “Menu option chosen” for “meal”").click()
    expect(card(page, "c3")).to_be_visible()
    add_card(page, "show form")
    field(page, "Form").fill("order")
    button(page, "Add “Form sent” for “order”").click()
    field(page, "Title").fill("Your order")
    button(page, "Add: Question").click()
    page.keyboard.type("wish")
    field(group(page, "Question 1"), "Question").fill("Any wishes?")
    expect(preview).to_contain_text(re.compile("Your order.*Any wishes"))
    check_page(page, "form")
    add_card(page, "edit message")
    expect(field(page, "Message")).to_have_text("The event's message")
    field(page, "Text").fill("Noted: ")
    button(page, "{wish}").click()
    save_as(page, 2)
    assert live()["cards"][1]["fields"]["menu"] == {"name": "meal", "options": ["Soup"]}

    button(page, "Test").click()
    chat = page.get_by_role("region", name="In Discord")
    for wish in ("No salt", "More salt"):
        button(chat, "Make a selection").click()
        button(chat, "Soup").click()
        field(chat, "Any wishes?").fill(wish)
        button(chat, "Submit").click()
        expect(chat).to_contain_text(f"Noted: {wish}")


def test_history_shows_a_changed_button_and_a_failure_as_a_loss(api, server, rewards):  # noqa: F811
    def version(label, amount):
        buttons = [{"name": "rules", "label": label, "url": "https://a.example"}]
        return graph(JOINED, ("send_dm", {"text": "Hi", "buttons": buttons}), ("grant_xp", {"amount": amount}))

    save(api, server, version("Old rules", "10 / {xp}"))
    page = rewards(version("New rules", 5))
    button(page, "Version history").click()
    button(page, "Compare").click()
    expect(page.locator(".rehearsal p.error", has_text="the run is undone")).to_have_count(2)
    expect(page.locator(".rehearsal p.success", has_text="the run is undone")).to_have_count(0)
    expect(page.locator(".change-canvas .card.changed", has_text="rules · Old rules")).to_be_visible()
    screenshot(page, "history-of-buttons")
