"""A change to memory holds only for the right person, from the right words, and once it is confirmed."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.chat import undo
from memory.chat.models import Turn, UndoRecord
from memory.chat.tools import MAX_CALLS
from memory.models import Memory
from tests.chat.test_reposts import reproxy
from tests.support.chat import BOT
from tests.support.endpoint import says
from tests.support.waiting import until
from tomori.discord.models import OutboxItem


def will_call_all(chat, *wanted):
    made = [
        {"index": index, "id": str(index), "function": {"name": name, "arguments": json.dumps(arguments)}}
        for index, (name, arguments) in enumerate(wanted)
    ]
    chat.model.will(says("Done.", tool_calls=made))


def handle(text):
    return next(f"m{memory.pk}" for memory in Memory.objects.all() if memory.text == text)


def will_change_three(chat, person, **identity):
    """Of "Rows" and "Sails", it forgets one and corrects the other, and it adds a third."""
    for text in ("Rows", "Sails"):
        chat.command(person, "personal memories", add=text, **identity)
    will_call_all(
        chat,
        ("forget_memory", {"id": handle("Rows")}),
        ("correct_memory", {"id": handle("Sails"), "text": "Swims"}),
        ("remember", {"text": "Fears moths"}),
    )


def confirmations(chat):
    return [line[5:] for reply in chat.replies() for line in reply["content"].splitlines() if line.startswith("-# 📝")]


@pytest.mark.parametrize("tag", ["m: ", ""])
def test_a_proxied_message_of_an_account_without_support_leaves_nothing(chat, tag):
    will_change_three(chat, "Wren")
    original = chat.say("Wren", f"{tag}{BOT} I fear moths")
    chat.settle()
    assert chat.memories("Wren") == ["Swims", "Fears moths"]
    chat.repost(original, "Mirri")
    if not tag:
        chat.delete(original)
    chat.settle()
    assert (chat.memories("Wren"), chat.replies(), chat.pluralkit.lookups) == (["Rows", "Sails"], [], [])


def test_the_running_bot_deletes_its_answer_to_such_a_message(live):
    live.pluralkit.automatic = False
    original = live.say("Wren", f"m: {BOT} I fear moths")
    until(live.replies)
    live.repost(original, "Mirri")
    until(lambda: not live.replies())


def test_somebody_elses_repost_with_the_same_words_takes_nothing_back(chat):
    chat.will_call("remember", text="Rows")
    asked = chat.ask("Fox", "hello there")
    chat.proxy("Mirri", f"{BOT} hello")
    assert [reply["message_reference"]["message_id"] for reply in chat.replies()] == [asked["id"]]
    assert chat.memories("Fox") == ["Rows"]


@pytest.mark.parametrize(("minutes", "left"), [(0, ["Sails"]), (11, ["Swims", "Fears moths"])])
def test_deleting_a_message_soon_takes_back_its_words_but_not_its_forgetting(chat, minutes, left):
    will_change_three(chat, "Fox")
    asked = chat.ask("Fox")
    Turn.objects.update(queued_at=timezone.now() - timedelta(minutes=minutes))
    chat.delete(asked)
    chat.ask("Heron")
    assert chat.memories("Fox") == left
    assert "Done." not in chat.model.prompt()


@pytest.mark.parametrize("seen", [True, False])
def test_a_reproxy_returns_what_was_corrected_or_forgotten_and_moves_what_is_new(plural, seen):
    plural.proxy("Kestrel", "hello")
    will_change_three(plural, "Wren", identity="Kestrel")
    old = plural.proxy("Kestrel")
    assert plural.memories("Kestrel") == ["Swims", "Fears moths"]
    reproxy(plural, old, "Rowan", seen=seen)
    assert plural.memories("Kestrel") == ["Rows", "Sails"]
    assert sorted(plural.memories("Rowan")) == ["Fears moths", "Keeps bees, and is learning the cello."]


@pytest.mark.parametrize("is_heard", [True, False])
def test_an_edit_during_the_answer_starts_it_again_with_the_new_text(plural, is_heard):
    repost = plural.repost(plural.say("Wren", f"k: {BOT} I live in Oslo"), "Kestrel")
    plural.hear()
    plural.look_up()

    def edit():
        plural.edit(repost, f"{BOT} I live in Bergen")
        if is_heard:
            plural.hear()

    if is_heard:
        plural.model.will(says("Oslo!"))
    else:
        will_call_all(plural, ("remember", {"text": "Lives in Oslo"}))
    will_call_all(plural, ("remember", {"text": "Lives in Bergen"}))
    with plural.after_the_first_call(edit):
        plural.settle()
    assert plural.lines() == [("Kestrel", "@Tomori I live in Bergen")]
    assert (plural.memories("Kestrel"), len(plural.replies())) == (["Lives in Bergen"], 1)


def test_an_answer_about_someone_who_turns_private_meanwhile_is_written_again(chat):
    chat.command("Heron", "personal memories", add="Rows")
    chat.model.will(says("Heron rows."))
    with chat.after_the_first_call(lambda: chat.command("Heron", "personal privacy", level="full")):
        chat.ask("Fox", "what about Heron?")
    assert ["Rows" in chat.model.prompt(index) for index in range(2)] == [True, False]
    assert [reply["content"] for reply in chat.replies()] == ["Hello!"]


def test_nothing_changes_when_discord_refuses_the_answer(live):
    will_change_three(live, "Otter")
    live.say("Otter", f"{BOT} hello", "rules")
    until(OutboxItem.objects.filter(state="failed").exists)
    live.command("Otter", "personal memories")
    assert live.memories("Otter") == ["Rows", "Sails"]


def test_forgotten_text_is_kept_only_while_it_could_be_needed(chat):
    will_change_three(chat, "Fox")
    chat.say("Fox", f"{BOT} hello")
    chat.hear()
    chat.answer()
    UndoRecord.objects.update(created_at=timezone.now() - undo.UNDO_FOR)
    undo.prune_records()
    assert UndoRecord.objects.count() == 3
    chat.deliver()
    undo.prune_records()
    assert not UndoRecord.objects.exists()


@pytest.mark.parametrize("one_by_one", [True, False])
def test_eight_facts_are_all_saved_all_forgotten_and_all_confirmed(chat, one_by_one):
    facts = [f"Fact {number} " + "x" * 480 for number in range(8)]
    will_call_all(chat, *(("remember", {"text": fact}) for fact in facts))
    chat.ask("Fox")
    assert confirmations(chat) == [f"Remembered for Fox: {fact}" for fact in facts]
    will_call_all(chat, *(("forget_memory", {"id": id_}) for id_ in (map(handle, facts) if one_by_one else ["all"])))
    chat.ask("Fox")
    assert (chat.memories("Fox"), confirmations(chat)[8:]) == ([], ["Forgot 8 memories of Fox."])


def test_calls_that_are_not_carried_out_are_counted(chat):
    will_call_all(chat, *(("remember", {"text": f"Fact {number}"}) for number in range(MAX_CALLS + 3)))
    chat.ask("Fox")
    assert [line[:24] for line in confirmations(chat)[49:]] == [
        "Remembered for Fox: Fact",
        "50 changes were not made",
        "3 changes were not made.",
    ]


def test_a_fact_stored_twice_is_forgotten_everywhere_and_stays_out_of_later_prompts(chat):
    chat.command("Fox", "personal memories", "dm", add="fears geese.")
    chat.command("Fox", "personal memories", add="Fears geese")
    will_call_all(chat, ("remember", {"text": "Fears geese"}))
    chat.model.will(says("You fear geese."))
    chat.ask("Fox")
    chat.ask("Fox")
    will_call_all(chat, ("forget_memory", {"id": handle("Fears geese")}))
    chat.ask("Fox")
    chat.ask("Fox")
    assert confirmations(chat) == ["Already known: Fears geese", "Forgot 2 memories of Fox."]
    assert "geese" not in chat.model.prompt()


def test_a_text_that_starts_with_a_number_is_not_that_memorys_number(chat):
    chat.command("Fox", "personal memories", add="Rows")
    lucky = f"{Memory.objects.get().pk} is my lucky number"
    assert "no such memory" in chat.command("Fox", "personal memories", forget=lucky)["content"]
    chat.command("Fox", "personal memories", add=lucky)
    number = Memory.objects.last().pk
    assert chat.command("Fox", "personal memories", forget=lucky)["content"].startswith(f"Forgot #{number}.")
    assert chat.memories("Fox") == ["Rows"]
