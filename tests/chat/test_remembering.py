"""What the model may save, correct and forget."""

import json

import pytest

from memory import writing
from memory.models import Memory, Profile
from memory.notes import notes_for, switch_memory
from proxy.models import Repost
from tests.support.endpoint import calls, refuses, says


def handle(chat, name):
    return f"m{Memory.objects.get(profile__member=chat.member(name)['uuid']).pk}"


def test_a_fact_is_stored_for_the_member_alone_and_found_in_their_next_turn(plural, server):
    plural.will_call("remember", text="Collects fossils", member="Rowan", account_id=plural.id_of("Wren"))
    plural.proxy("Kestrel")
    assert plural.replies()[0]["content"] == "Very well.\n-# 📝 Remembered for Kestrel: Collects fossils"
    assert (Memory.objects.count(), plural.memories("Kestrel"), server.notes.count()) == (1, ["Collects fossils"], 0)
    plural.move_on()
    plural.proxy("Kestrel")
    assert "fossils" in plural.model.prompt()
    plural.move_on()
    plural.proxy("Rowan")
    plural.ask("Wren")
    assert "fossils" not in plural.model.prompt(-1) + plural.model.prompt(-2)


def test_telling_the_bot_corrects_and_forgets(plural):
    plural.proxy("Mirri")
    plural.will_call("correct_memory", id=handle(plural, "Mirri"), text="Likes black tea")
    plural.proxy("Mirri")
    assert plural.memories("Mirri") == ["Likes black tea"]
    plural.will_call("forget_memory", id=handle(plural, "Mirri"))
    plural.proxy("Mirri")
    assert plural.memories("Mirri") == []
    assert [reply["content"].partition("📝 ")[2] for reply in plural.replies()[1:]] == [
        "Corrected for Mirri: Likes black tea",
        "Forgot one memory of Mirri.",
    ]


@pytest.mark.parametrize("tool", ["forget_memory", "correct_memory"])
def test_nobody_changes_a_system_mates_memory(plural, tool):
    plural.proxy("Rowan", "hello")
    before = plural.memories("Rowan")
    plural.will_call(tool, id=handle(plural, "Rowan"), text="Hates bees")
    plural.proxy("Mirri")
    assert plural.memories("Rowan") == before
    assert "Nothing was saved" in plural.replies()[0]["content"]


def test_a_fact_about_a_system_mate_is_stored_for_neither(plural):
    plural.proxy("Rowan", "hello")
    plural.will_call("remember", text="Rowan is afraid of moths")
    plural.proxy("Kestrel")
    assert Memory.objects.count() == 1


def test_memory_works_on_an_endpoint_with_no_tool_calling(chat):
    call = json.dumps({"tool": "remember", "arguments": {"text": "Plays the oboe"}})
    chat.model.will(refuses("This model does not support tools"), says(f"Nice!\n{call}"))
    chat.ask("Fox")
    assert "tools" not in chat.model.requests[-1]
    assert chat.memories("Fox") == ["Plays the oboe"]
    assert chat.replies()[0]["content"] == "Nice!\n-# 📝 Remembered for Fox: Plays the oboe"


@pytest.mark.parametrize("ending", ["", "]"])
def test_a_call_that_lacks_its_last_brace_is_run_and_not_posted(chat, ending):
    chat.model.will(
        says('{"tool_call":{"name":"remember","arguments":{"text":"Plays the oboe"}}' + ending), says("Nice!")
    )
    chat.ask("Fox")
    assert chat.replies()[0]["content"] == "Nice!\n-# 📝 Remembered for Fox: Plays the oboe"


def test_a_model_that_only_repeats_its_call_saves_once_and_is_not_asked_for_ever(chat):
    chat.model.otherwise = calls("remember", text="Plays the oboe")
    chat.ask("Fox")
    assert (chat.memories("Fox"), len(chat.model.requests)) == (["Plays the oboe"], 2)
    assert chat.replies()[0]["content"] == "-# 📝 Remembered for Fox: Plays the oboe"


def test_the_model_cannot_fake_a_confirmation(chat):
    chat.model.will(says("Done.\n-# 📝 Forgot one memory of Fox."))
    chat.ask("Fox")
    assert chat.replies()[0]["content"] == "Done."


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("remember", {}),
        ("remember", {"text": ["x"]}),
        ("remember", {"text": "x" * 501}),
        ("forget_memory", {"id": []}),
        ("fly", {}),
    ],
)
def test_a_bad_call_saves_nothing_and_says_so(chat, tool, arguments):
    chat.will_call(tool, **arguments)
    chat.ask("Fox")
    assert not Memory.objects.exists()
    assert "Nothing was saved" in chat.replies()[0]["content"]


def test_a_turn_that_fails_after_a_call_writes_nothing(chat):
    chat.model.will(calls("remember", text="Plays the oboe"), refuses("Broken", 500))
    chat.ask("Fox")
    assert not Memory.objects.exists()


def test_memories_are_capped(chat):
    profile = Profile.objects.create(account_id=chat.id_of("Fox"))
    Memory.objects.bulk_create(Memory(profile=profile, text=f"Fact {n}") for n in range(writing.MAX_MEMORIES))
    chat.will_call("remember", text="One more")
    chat.ask("Fox")
    assert "One more" not in chat.memories("Fox")
    assert "at most 50 memories" in chat.replies()[0]["content"]


def test_a_server_note_is_saved_and_read_in_later_turns(chat):
    chat.will_call("save_server_note", text="The otter mascot judges the quiz on Fridays")
    chat.ask("Fox")
    chat.ask("Heron", channel="levels")
    assert chat.known()["server_notes"][0]["text"] == "The otter mascot judges the quiz on Fridays"


@pytest.mark.parametrize(
    "text", ["Rowan keeps bees", "Ask Rowan", "Heron is ill", "Tidepool has three members", "<@5> is ill"]
)
def test_a_server_note_about_a_person_is_not_stored(plural, server, text):
    plural.proxy("Rowan", "hello")
    plural.will_call("save_server_note", text=text)
    plural.proxy("Kestrel")
    assert (server.notes.count(), Memory.objects.count()) == (0, 1)
    assert "cannot be about a person" in plural.replies()[0]["content"]


def test_a_server_note_about_the_speaker_becomes_their_own_memory(plural, server):
    plural.will_call("save_server_note", text="Kestrel collects fossils")
    plural.proxy("Kestrel")
    assert (server.notes.count(), plural.memories("Kestrel")) == (0, ["Kestrel collects fossils"])


def test_chat_changes_notes_that_it_learned_but_not_those_of_the_team(chat, server):
    teams, learned = server.notes.create(text="Be kind"), server.notes.create(text="Quiz on Monday", account_id=1)
    chat.will_call("forget_memory", id=f"n{teams.pk}")
    chat.ask("Fox")
    chat.will_call("correct_memory", id=f"n{learned.pk}", text="Quiz on Friday")
    chat.ask("Fox")
    assert [note.text for note in notes_for(server)] == ["Quiz on Friday", "Be kind"]


def test_no_note_is_read_while_ai_memory_is_off(server):
    note = server.notes.create(text="Be kind")
    assert notes_for(server) == [note]
    switch_memory(server, on=False)
    assert notes_for(server) == []


@pytest.mark.parametrize("tool", ["remember", "save_server_note"])
def test_a_fact_that_the_model_says_is_about_someone_else_is_refused_though_it_names_nobody(chat, server, tool):
    chat.will_call(tool, text="The new moderator is ill", about="someone else")
    chat.ask("Fox")
    assert (server.notes.count(), Memory.objects.count()) == (0, 0)
    assert "only remembers what people say about themselves" in chat.replies()[0]["content"]


def test_an_ordinary_word_that_is_also_a_name_does_not_refuse_a_note(chat, api, server):
    chat.ask("Fox")
    chat.will_call("save_server_note", text="The server mascot is a fox.", about="the server")
    chat.ask("Heron")
    api.submit(f"/servers/{server.pk}/notes/", text="We play fox and hounds on Fridays.")
    assert server.notes.count() == 2


def test_a_member_who_writes_their_name_in_lower_case_is_still_a_person(plural, api, server):
    plural.member("Rowan")["name"] = "rowan"
    plural.proxy("rowan", "hello")
    for text in ("rowan keeps bees", "Our emblem is a rowan tree"):
        api.submit(f"/servers/{server.pk}/notes/", text=text)
    assert [note.text for note in server.notes.all()] == ["Our emblem is a rowan tree"]


@pytest.mark.parametrize("where", ["in the server", "with the bot"])
@pytest.mark.parametrize(
    ("said", "fact", "is_saved"),
    [
        ("I like green tea", "Likes green tea", True),
        ("Fox likes green tea", "Likes green tea", True),
        ("I will be away", "Will be away", True),
        ("heron keeps bees", "Heron keeps bees", False),
        ("I think that she is ill", "Heron is ill", False),
    ],
)
def test_someone_called_likes_does_not_stop_what_others_like(chat, where, said, fact, is_saved):
    if where == "in the server":
        chat.world.change_member(chat.guild["id"], str(chat.id_of("Moth")), nick="Likes")
    else:
        chat.command("Moth", "personal config", nickname="Likes")
    chat.world.change_member(chat.guild["id"], str(chat.id_of("Otter")), nick="Will")
    chat.ask("Moth")
    chat.will_call("remember", text=fact, about="the speaker")
    chat.ask("Fox", said)
    assert chat.memories("Fox") == [fact] * is_saved


def test_no_refusal_gives_away_a_private_nickname_or_a_member_who_never_spoke_here(plural, api, server):
    plural.command("Fox", "personal config", nickname="Marmalade")
    plural.proxy("Rowan", "hello")
    Repost.objects.update(channel_id=1)
    for text in ("Marmalade is served on Fridays", "Rowan is our emblem", "Tidepool walks are on Sundays"):
        assert api.submit(f"/servers/{server.pk}/notes/", text=text).status_code == 302


def test_an_admin_overrules_a_name_but_not_a_mention(api, server):
    path = f"/servers/{server.pk}/notes/"
    assert 'name="allow_names"' in api.submit(path, text="Fox hunting is banned").text
    assert api.submit(path, text="Fox hunting is banned", allow_names="").status_code == 302
    assert "cannot be about a person" in api.submit(path, text="<@5> is ill", allow_names="").text
    assert server.notes.get().text == "Fox hunting is banned"


def test_an_old_note_and_another_persons_old_memory_are_found_by_what_is_asked(chat, server):
    server.notes.create(text="The telescope is kept in the shed.")
    chat.command("Heron", "personal memories", add="Grinds mirrors for telescopes")
    for number in range(40):
        server.notes.create(text=f"Quiz number {number} is over.")
        chat.command("Heron", "personal memories", add=f"Won quiz number {number}")
    chat.ask("Fox", "does Heron know where the telescope is?")
    assert len(chat.known()["server_notes"]) == 30
    assert "The telescope is kept in the shed." in chat.known()["server_notes"]
    assert "Grinds mirrors for telescopes" in chat.known()["named_but_not_here"][0]["memories"]
