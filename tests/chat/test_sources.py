"""/personal sources, against the running bot."""

import pytest

from memory.models import Memory
from memory.notes import notes_for
from tests.support.chat import BOT
from tests.support.waiting import until
from tomori.sandbox.messages import EPHEMERAL


@pytest.fixture
def answer(live, server):
    """Written from Fox's and Heron's memories, a member's note and the team's."""
    for person, fact in [("Fox", "Plays the *oboe*"), ("Heron", "Takes insulin")]:
        live.command(person, "personal memories", add=fact)
    live.command("Fox", "personal memories", "dm", add="Told in private")
    server.notes.create(text="Be kind")
    server.notes.create(text="Quiz on Monday", account_id=1)
    live.say("Fox", f"{BOT} how is Heron?")
    return until(live.replies)[0]


def test_each_person_is_shown_only_their_own_memories_that_were_used(live, server, answer):
    assert "insulin" in live.model.prompt()
    listed = live.command("Fox", "personal sources")
    assert listed["flags"] & EPHEMERAL
    assert [line for line in listed["content"].splitlines() if line.startswith("- ")] == [
        "- Fox: Plays the \\*oboe\\*",
        "- Server note: Quiz on Monday",
        "- Written by the team: Be kind",
    ]
    link = f"https://discord.com/channels/{server.pk}/{answer['channel_id']}/{answer['id']}"
    herons = live.command("Heron", "personal sources", answer=link)["content"]
    assert ("insulin" in herons, "oboe" in herons) == (True, False)
    assert "No such answer" in live.command("Heron", "personal sources", "levels", answer=link)["content"]
    assert "No such answer" in live.command("Heron", "personal sources")["content"]


def test_a_memory_is_corrected_and_a_note_forgotten_from_the_list(live, server, answer):
    listed = live.command("Fox", "personal sources")
    picked = live.choose("Fox", listed, "Fox: Plays the *oboe*").message
    opened = live.press("Fox", picked, "Correct")
    assert opened.form["components"][0]["component"]["value"] == "Plays the *oboe*"
    live.submit("Fox", opened, text="Plays the flute")
    assert live.memories("Fox") == ["Plays the flute", "Told in private"]
    assert (live.current(picked)["content"], live.current(picked)["components"]) == ("Corrected: Plays the flute", [])
    live.press("Fox", live.choose("Fox", listed, "Server note: Quiz on Monday").message, "Forget")
    assert [note.text for note in notes_for(server)] == ["Be kind"]


def test_a_forged_id_shows_and_changes_nothing_of_anyone_else(live, server, answer):
    listed, herons = (
        live.command("Fox", "personal sources"),
        Memory.objects.get(profile__account_id=live.id_of("Heron")),
    )
    for handle in (f"m{herons.pk}", f"n{server.notes.get(account_id=None).pk}"):
        for custom_id, values in [("pick:0", [handle]), (f"correct:{handle}", None), (f"forget:{handle}", None)]:
            refused = live.interact("Fox", listed, f"sources:{custom_id}", values)
            assert (refused.message["content"], refused.form) == ("That memory no longer exists.", None)
    assert (Memory.objects.count(), server.notes.count()) == (3, 2)


def test_fifty_long_memories_come_as_a_file_with_a_menu_for_each_twenty_five(live):
    live.command("Fox", "personal memories", add="First")
    first = Memory.objects.get()
    for number in range(49):
        Memory.objects.create(profile=first.profile, text=f"{number} {'long ' * 95}", extent="anywhere")
    live.say("Fox", f"{BOT} hello")
    until(live.replies)
    listed = live.command("Fox", "personal sources")
    assert (len(listed["components"]), listed["attachments"][0]["text"].count("\n")) == (2, 49)


def test_a_blocked_account_changes_no_note(live, api, server, answer):
    picked = live.choose("Fox", live.command("Fox", "personal sources"), "Server note: Quiz on Monday").message
    api.submit(f"/servers/{server.pk}/chat/", account="Fox")
    assert "can change here" in live.press("Fox", picked, "Forget").message["content"]
    assert server.notes.count() == 2
