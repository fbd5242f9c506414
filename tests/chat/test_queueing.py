"""Follow-ups, cooldowns, quotas, and proxy bots other than PluralKit."""

from datetime import timedelta

import pytest

from memory.chat import admission, tasks, turns
from memory.chat.models import Turn
from tests.support.chat import BOT
from tests.support.endpoint import refuses
from tomori.sandbox import messages


@pytest.mark.parametrize("deleted", [[1], [1, 2], [2, 1], [2]])
def test_deleting_a_follow_up_leaves_the_newest_remaining_message_answered_once(chat, deleted):
    said = [chat.say("Fox", f"{BOT} what is a quasar?")]

    def follow_up_and_delete():
        said.extend(chat.say("Fox", text) for text in ("oops", "wrong channel"))
        chat.hear()
        for index in deleted:
            chat.delete(said[index])
            chat.hear()

    with chat.after_the_first_call(follow_up_and_delete):
        chat.settle()
    assert chat.answered() == [said[max({0, 1, 2} - set(deleted))]["id"]]
    assert "quasar" in chat.model.prompt()


def test_deleting_both_messages_leaves_nothing_to_answer(chat):
    said = [chat.say("Fox", f"{BOT} hello"), chat.say("Fox", "oops")]
    chat.hear()
    for message in said:
        chat.delete(message)
    chat.settle()
    assert (chat.replies(), chat.model.requests) == ([], [])


def test_six_quick_messages_cost_two_calls_and_get_one_answer(chat, monkeypatch):
    monkeypatch.setattr(admission, "PAUSE", timedelta(hours=1))
    chat.configure(cooldown_seconds=60)
    said, channel_id = [chat.say("Fox", f"{BOT} one")], int(chat.channel("general"))

    def write_five_more():
        for number in range(5):
            said.append(chat.say("Fox", f"{BOT} and {number}"))
            chat.hear()
            tasks.take_turn(channel_id)

    chat.hear()
    with chat.after_the_first_call(write_five_more):
        tasks.take_turn(channel_id)
    turns.enqueue(turns.open_turns(channel_id).get())
    chat.settle()
    assert (len(chat.model.requests), chat.answered()) == (2, [said[-1]["id"]])


def test_someone_who_never_stops_writing_cannot_hold_the_channel(chat, monkeypatch):
    monkeypatch.setattr(admission, "PAUSE", timedelta(hours=1))
    for number in range(admission.MAX_PAUSES + 2):
        chat.say("Fox", f"{BOT} and {number}")
        chat.hear()
    assert turns.claim_next(int(chat.channel("general")))


def test_follow_ups_past_the_cap_get_no_second_answer_inside_a_cooldown(chat):
    chat.configure(cooldown_seconds=60)
    for number in range(6):
        chat.say("Fox", f"{BOT} and {number}")
    chat.settle()
    assert len(chat.replies()) == 1


def test_a_failed_answer_starts_no_cooldown(chat):
    chat.configure(cooldown_seconds=60)
    chat.model.will(refuses("No credit left", 402))
    for _ in range(3):
        chat.ask("Fox")
    assert [reply["content"][:5] for reply in chat.replies()] == ["Sorry", "Hello"]


def test_a_raised_quota_is_announced_when_it_is_reached_too(chat):
    for quota in (1, 2):
        chat.configure(daily_quota=quota)
        for _ in range(3):
            chat.ask("Fox")
    assert [reply["content"][:4] for reply in chat.replies()] == ["Hell", "This", "Hell", "This"]


@pytest.mark.parametrize(("status", "blames_the_key"), [(500, False), (400, False), (401, True), (402, True)])
def test_a_member_is_sent_to_their_key_only_if_it_was_refused(chat, status, blames_the_key):
    chat.command("Fox", "personal api-key", key="foxs-key")
    chat.model.otherwise = refuses("No", status)
    chat.ask("Fox")
    assert ("api-key" in chat.replies()[0]["content"]) == blames_the_key


@pytest.mark.parametrize("is_opted_in", [False, True])
@pytest.mark.parametrize("answers_first", [False, True])
def test_a_message_that_tupperbox_reposts_is_answered_at_most_once(chat, is_opted_in, answers_first):
    if is_opted_in:
        chat.opt_in("Fox")
    original = chat.say("Fox", f"t: {BOT} hello")
    if answers_first:
        chat.settle()
    tupper, channel = {"id": "77", "username": "Tam", "bot": True}, chat.world.channel(original["channel_id"])
    body = {"content": f"{BOT} hello"}
    repost = messages.publish(chat.world, channel, tupper, body, webhook_id="77", application_id="431544605209788416")
    chat.delete(original)
    chat.settle()
    assert chat.answered() == [original["id"]] * answers_first
    assert not Turn.objects.filter(message_id=repost["id"]).exists()


def test_a_follow_up_that_turns_out_to_be_a_members_leaves_the_accounts_question_answered(plural):
    asked, follow_up = plural.say("Wren", f"{BOT} what is a quasar?"), plural.say("Wren", "r: back soon")
    plural.hear()
    plural.end_waits()
    plural.repost(follow_up, "Rowan")
    plural.settle()
    assert plural.answered() == [asked["id"]]
