"""Buttons, menus, forms, reactions, threads and voice on the sandbox's chat page, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.commands import Commands
from tests.support.graphs import graph, save
from tests.support.looks import check_page
from tests.support.sandbox_page import become, newest, run, send
from tests.support.waiting import until
from tomori.discord.models import OutboxItem

CLUB = {
    "text": "Welcome, {member}! Read <b>this</b>.\n-# Small print",
    "style": "embed",
    "title": "Book club",
    "color": "#e67e22",
    "embed_fields": [{"name": name, "value": "Soon", "inline": True} for name in ("When", "Where", "What")],
    "image": "https://example.org/books.png",
    "thumbnail": "{member.avatar}",
    "footer": "Every month",
    "buttons": [
        {"name": "apply", "label": "Apply", "style": "green", "emoji": "📝"},
        {"name": "site", "label": "Website", "url": "https://example.org/"},
    ],
    "menu": {"name": "genre", "placeholder": "Your genres", "options": ["Crime", "Poetry", "History"], "most": 2},
}


@pytest.fixture
def page(site, page_of, owner, sandbox_server):
    return page_of(owner, f"/servers/{sandbox_server.pk}/sandbox/")


def click(message, name):
    message.get_by_role("button", name=name, exact=True).click()


def test_a_member_uses_a_menu_and_fills_in_a_form(page, api, sandbox_server):
    questions = [{"name": "why", "label": "Why?", "long": True}, {"name": "book", "label": "Book", "optional": True}]
    Commands(api, sandbox_server).add_graph(
        "club join",
        ("reply", CLUB),
        ("button_pressed", {"name": "apply"}),
        ("show_form", {"name": "entry"}),
        ("form_submitted", {"name": "entry", "title": "Join the club", "questions": questions}),
        ("reply", {"text": "Because {why}"}),
        ("menu_chosen", {"name": "genre"}),
        ("reply", {"text": "Noted: {choices}", "private": True}),
        links=["c1 next c2", "c3 next c4", "c5 next c6", "c7 next c8"],
    )
    run(page, "club join")
    club = page.get_by_role("article").first
    expect(club).to_contain_text("Welcome, @Fox! Read <b>this</b>.")
    expect(club.get_by_role("link", name="Website")).to_have_attribute("href", "https://example.org/")
    expect(club.locator("img")).to_have_count(0)

    click(club, "Your genres")
    club.get_by_label("Crime").check()
    club.get_by_label("Poetry").check()
    expect(club.get_by_label("History")).to_be_disabled()
    click(club, "Choose")
    expect(newest(page)).to_contain_text("Poetry")
    expect(newest(page)).to_contain_text("Only you can see this")
    check_page(page, "sandbox-embed")

    become(page, "Moth")
    expect(page.get_by_role("article")).to_have_count(1)
    click(club, "📝 Apply")
    form = page.get_by_role("dialog", name="Join the club")
    form.get_by_label("Why?").fill("I read")
    check_page(page, "sandbox-form")
    click(form, "Send")
    expect(newest(page)).to_contain_text("Because I read")
    expect(form).to_have_count(0)


def test_a_member_reacts_edits_deletes_and_joins_voice(page, api, sandbox_server):
    cards = [
        ("reaction_added", {"emoji": "⭐"}),
        ("pin_message", {}),
        ("voice_joined", {}),
        ("send_message", {"channel": "general", "text": "{name} is in voice"}),
    ]
    save(api, sandbox_server, graph(*cards, links=["c1 next c2", "c3 next c4"]))
    send(page, "Frist")
    mine = page.get_by_role("article").first
    click(mine, "Edit")
    page.get_by_role("dialog").get_by_label("Text").fill("First")
    click(page, "Save")
    expect(mine).to_contain_text("(edited)")
    expect(mine).to_contain_text("First")

    click(mine, "Add reaction")
    page.get_by_label("Another emoji").fill("star")
    click(page, "React")
    expect(page.get_by_role("dialog")).to_contain_text("Unknown Emoji")
    click(page, "⭐")
    expect(mine).to_contain_text("Pinned")
    expect(page.get_by_role("log")).to_contain_text("Tomori pinned a message.")
    become(page, "Moth")
    expect(mine.get_by_role("button", name="Delete")).to_have_count(0)
    click(mine, "⭐ 1")
    click(mine, "⭐ 2")
    expect(mine.get_by_role("button", name="⭐ 1")).to_have_attribute("aria-pressed", "false")

    click(page, "Join voice: lounge")
    expect(newest(page)).to_contain_text("Moth is in voice")
    check_page(page, "sandbox-reactions")
    click(page, "Leave voice: lounge")
    expect(page.get_by_role("list", name="Members")).not_to_contain_text("In voice")
    become(page, "Fox")
    click(mine, "Delete")
    expect(page.get_by_role("log")).not_to_contain_text("First")


def test_a_private_thread_a_nickname_and_a_timeout_show(page, api, sandbox_server):
    commands = Commands(api, sandbox_server)
    commands.add_graph(
        "ticket open",
        ("start_thread", {"name": "Help", "kind": "private", "members": ["member"]}),
        ("set_nickname", {"nickname": "**Vixen**"}),
        ("reply", {"text": "Opened for {member}"}),
    )
    commands.add_graph("hush", ("time_out", {"duration": "1h"}), ("reply", {"text": "Hushed"}))
    until(lambda: not OutboxItem.objects.filter(settled_at=None).exists())
    run(page, "ticket open")
    expect(newest(page)).to_contain_text("Opened for @**Vixen**")
    click(page, "🔒 Help")
    expect(page.get_by_role("textbox", name="Message 🔒 Help")).to_be_visible()
    send(page, "My secret")
    expect(newest(page)).to_contain_text("My secret")

    become(page, "Moth")
    expect(page.get_by_role("button", name="🔒 Help")).to_have_count(0)
    expect(page.get_by_role("log")).not_to_contain_text("My secret")
    run(page, "hush")
    expect(page.get_by_role("list", name="Members")).to_contain_text("Timed out until")
    send(page, "Let me speak")
    expect(page.get_by_role("alert")).to_contain_text("Missing Permissions")
    check_page(page, "sandbox-timeout")
    click(page, "End the timeout")
    expect(page.get_by_role("list", name="Members")).not_to_contain_text("Timed out until")
    send(page, "Thank you")
    expect(newest(page)).to_contain_text("Thank you")


def test_an_admin_builds_a_private_room_and_a_newcomer_joins_voice_there(page, sandbox_server):
    click(page, "Edit the server")
    window = page.get_by_role("dialog")
    window.get_by_label("New role").fill("Raider")
    click(window, "Add the role")
    expect(window.get_by_role("button", name="Delete Raider")).to_be_visible()
    window.get_by_label("New person").fill("x" * 33)
    click(window, "Add the person")
    expect(window.get_by_role("alert")).to_contain_text("32 characters")
    window.get_by_label("New person").fill("Ibis")
    click(window, "Add the person")
    window.get_by_role("group", name="Ibis").get_by_label("@Raider").click()
    expect(window.get_by_role("group", name="Ibis").get_by_label("@Raider")).to_be_checked()
    window.get_by_label("New channel").fill("War room")
    window.get_by_label("Voice channel").check()
    window.get_by_label("Private channel").check()
    window.get_by_role("group", name="Who can see it").get_by_label("@Raider").check()
    click(window, "Add the channel")
    window.get_by_label("AFK channel").select_option(label="War room")
    page.once("dialog", lambda question: question.accept())
    click(window, "Delete #wordle")
    until(sandbox_server.channels.filter(name="wordle", deleted=True).exists)
    check_page(page, "sandbox-setup")

    page.reload()
    expect(page.get_by_role("button", name="#general")).to_be_visible()
    expect(page.get_by_role("button", name="War room")).to_have_count(0)
    become(page, "Ibis")
    click(page, "Join voice: lounge")
    click(page, "Deafen")
    ibis = page.get_by_role("listitem").filter(has_text="Ibis")
    expect(ibis).to_contain_text("Deafened")
    click(page, "Join voice: War room")
    expect(ibis).to_contain_text("AFKDeafened")
    click(page, "Undeafen")
    expect(ibis).not_to_contain_text("Deafened")
    click(page, "Mute")
    expect(ibis).to_contain_text("Muted")
    check_page(page, "sandbox-voice")
    assert sandbox_server.members.get(name="Ibis").role_ids == [sandbox_server.roles.get(name="Raider").pk]
