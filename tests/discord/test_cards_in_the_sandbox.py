"""The requests that the cards make are ones that the sandbox takes."""

import pytest

from proxy.message_kinds import PLURALKIT_ID
from tests.support.commands import Commands
from tests.support.people import person_id
from tests.support.waiting import until
from tomori.discord.models import OutboxItem


@pytest.fixture
def add(api, server, discord):
    def add(*cards, **details):
        Commands(api, server).add_graph("go", *cards, **details)
        discord.settle()

    return add


def test_a_button_opens_a_form_and_a_menu_is_answered_privately(add, discord):
    menu = {"name": "drink", "options": ["Tea", "Coffee"]}
    add(
        ("reply", {"text": "Hello", "buttons": [{"name": "apply", "label": "Apply", "emoji": "📝"}], "menu": menu}),
        ("button_pressed", {"name": "apply"}),
        ("show_form", {"name": "entry"}),
        ("form_submitted", {"name": "entry", "title": "Entry", "questions": [{"name": "why", "label": "Why?"}]}),
        ("reply", {"text": "Because {why}"}),
        ("menu_chosen", {"name": "drink"}),
        ("reply", {"text": "One {choice}", "private": True}),
        links=["c1 next c2", "c3 next c4", "c5 next c6", "c7 next c8"],
    )
    message = discord.command("Fox", "go")
    pressed = discord.press("Moth", message, "Apply")
    assert (pressed.message, pressed.form["title"]) == (None, "Entry")
    assert discord.submit("Moth", pressed, why="bees").message["content"] == "Because bees"
    answer = discord.choose("Fox", message, "Tea").message
    assert (answer["content"], answer["flags"]) == ("One Tea", 64)
    assert "no longer" in discord.interact("Fox", message, "forged").message["content"]


def test_cards_react_pin_start_a_thread_and_moderate(add, discord, guild):
    add(
        ("reply", {"text": "Hello", "buttons": [{"name": "all", "label": "All"}]}),
        ("button_pressed", {"name": "all"}),
        ("reply", {"text": "Done", "private": True}),
        ("react", {"emoji": "👍"}),
        ("pin_message", {}),
        ("edit_message", {"text": "Changed"}),
        ("start_thread", {"name": "Ticket", "kind": "private", "members": ["member"]}),
        ("set_nickname", {"nickname": "Vixen"}),
        ("time_out", {"duration": "1m"}),
        links=["c1 next c2", *(f"c{number} next c{number + 1}" for number in range(3, 10))],
    )
    message, fox = discord.command("Fox", "go"), person_id(guild, "Fox")
    assert discord.press("Fox", message, "All").message["content"] == "Done"
    discord.settle()
    assert list(OutboxItem.objects.exclude(error="").values_list("kind", "error")) == []
    now = discord.current(message)
    assert (now["content"], now["pinned"], now["reactions"][0]["me"]) == ("Changed", True, True)
    assert now["components"]
    assert fox in discord.threads()[0]["members"]
    until(lambda: guild["members"][fox]["communication_disabled_until"])
    assert guild["members"][fox]["nick"] == "Vixen"


def test_a_commands_form_is_answered_with_a_private_message_that_its_button_changes(add, discord):
    add(
        ("show_form", {"name": "entry"}),
        ("form_submitted", {"name": "entry", "title": "Entry", "questions": [{"name": "person", "label": "Who?"}]}),
        ("reply", {"text": "For {person}?", "private": True, "buttons": [{"name": "yes", "label": "Yes"}]}),
        ("button_pressed", {"name": "yes"}),
        ("edit_message", {"text": "Done", "remove_buttons": True}),
        links=["c1 next c2", "c3 next c4", "c5 next c6"],
    )
    message = discord.submit("Fox", discord.open_form("Fox", "go"), person="me").message
    assert (message["content"], message["flags"]) == ("For me?", 64)
    assert discord.press("Fox", message, "Yes").message is None
    assert (discord.current(message)["content"], discord.current(message)["components"]) == ("Done", [])


def test_the_bot_learns_that_pluralkit_has_joined(discord, server):
    assert not server.members.filter(account_id=PLURALKIT_ID).exists()
    discord.add_pluralkit()
    assert server.members.filter(account_id=PLURALKIT_ID).exists()
