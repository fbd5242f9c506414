"""Which message is answered, and who is taken to have said it."""

from datetime import timedelta

import pytest
from aiohttp import web
from django.utils import timezone

from memory.chat.models import Allowance, Turn
from memory.models import Memory, Persona, Profile
from proxy import waits
from proxy.history import lines_of
from proxy.models import Hold, Lookup, System, SystemMember
from tests.support.chat import BOT
from tomori.discord import rest
from tomori.sandbox import messages
from tomori.sandbox.rest import json_response
from tomori.sandbox.sample import channel


def test_opting_in_states_the_delay_and_follows_the_account_until_it_opts_out(chat):
    confirmation = chat.command("Wren", "personal message-proxy", "dm", service="pluralkit")
    assert "about 2 seconds" in confirmation["content"]
    answered = chat.proxy("Mirri")
    chat.command("Wren", "personal message-proxy", service="none")
    ignored = chat.proxy("Rowan")
    assert answered["id"] in chat.answered()
    assert ignored["id"] not in chat.answered()
    assert [member.name for member in SystemMember.objects.all()] == ["Mirri"]


def test_without_the_opt_in_pluralkit_is_never_asked_and_help_says_how_to_opt_in(chat):
    repost = chat.proxy("Mirri")
    assert repost["id"] not in chat.answered()
    assert (chat.pluralkit.lookups, System.objects.count(), Hold.objects.count()) == ([], 0, 0)
    assert "/personal message-proxy service:pluralkit" in chat.command("Wren", "help")["content"]


def test_a_repost_looked_up_for_somebody_elses_sake_creates_no_identity(plural):
    plural.add_system("Heron", "Reeds", "Sedge")
    plural.say("Wren", "just me")
    repost = plural.proxy("Sedge", host="Heron")
    assert plural.pluralkit.lookups
    assert repost["id"] not in plural.answered()
    assert not System.objects.exists()


def test_a_verified_repost_is_answered_before_the_deletion_and_the_timer(plural):
    repost = plural.repost(plural.say("Wren", f"m: {BOT} hello"), "Mirri")
    plural.hear()
    plural.look_up()
    plural.answer()
    plural.deliver()
    assert plural.answered() == [repost["id"]]
    assert plural.lines() == [("Mirri", "@Tomori hello")]


def test_deleting_the_original_leaves_the_answer_running(plural):
    original = plural.say("Wren", f"m: {BOT} hello")
    repost = plural.repost(original, "Mirri")
    plural.hear()
    plural.look_up()
    plural.delete(original)
    plural.settle()
    assert plural.answered() == [repost["id"]]


@pytest.mark.parametrize("original_is_heard", [True, False])
def test_a_proxied_reply_to_the_bot_counts_as_a_reply(plural, original_is_heard):
    question = plural.ask("Fox")
    plural.proxy("Rowan", "agreed", message_reference={"message_id": question["id"]})
    original = plural.say("Wren", "m: and green tea?", message_reference={"message_id": plural.replies()[0]["id"]})
    if not original_is_heard:
        plural.events.clear()
        plural.say("Wren", "pk;help")
    repost = plural.repost(original, "Mirri")
    plural.settle()
    assert "message_reference" not in repost
    assert plural.answered() == [question["id"], repost["id"]]


def test_an_unverified_repost_is_ignored_and_a_deleted_original_gets_no_answer(plural):
    original = plural.say("Wren", f"m: {BOT} hello")
    plural.repost(original, "Mirri", saved=False)
    plural.delete(original)
    plural.settle()
    assert (plural.replies(), SystemMember.objects.count(), Lookup.objects.count()) == ([], 0, 0)


@pytest.mark.parametrize(
    "answer",
    [
        lambda: web.Response(status=500),
        lambda: web.Response(text="<html>"),
        lambda: json_response({"id": "1", "sender": None}),
        lambda: json_response({"retry_after": 0}, 429),
    ],
)
def test_a_failing_pluralkit_is_tried_again_within_the_budget(plural, answer):
    async def fail():
        return answer()

    plural.wiretap.pluralkit_fault = fail
    repost = plural.repost(plural.say("Wren", f"m: {BOT} hello"), "Mirri")
    plural.hear()
    plural.look_up()
    plural.end_waits()
    assert not Turn.objects.exists()
    plural.wiretap.pluralkit_fault = None
    plural.settle()
    assert plural.answered() == [repost["id"]]


def test_another_webhook_with_a_members_name_gets_no_identity_and_writes_nothing(plural):
    plural.proxy("Mirri")
    own = plural.say("Wren", "just me")
    author = {"id": "77", "username": "Mirri | TP", "bot": True}
    body = {"content": f"{BOT} remember that I love spiders"}
    messages.publish(plural.world, plural.world.channel(own["channel_id"]), author, body, webhook_id="77")
    plural.will_call("remember", text="Loves spiders")
    plural.settle()
    assert len(plural.replies()) == Memory.objects.count() == SystemMember.objects.count() == 1
    plural.model.script.clear()
    plural.ask("Fox")
    assert "love spiders" not in plural.model.prompt()


def test_a_late_repost_of_an_answered_original_gets_no_second_reply_and_takes_its_memory(plural):
    plural.will_call("remember", text="Plays chess")
    original = plural.ask("Wren", "k: I play chess")
    assert plural.memories("Wren") == ["Plays chess"]
    plural.repost(original, "Kestrel")
    plural.delete(original)
    plural.settle()
    assert plural.answered() == [original["id"]]
    assert (plural.memories("Wren"), plural.memories("Kestrel")) == ([], ["Plays chess"])


@pytest.mark.parametrize("is_written", [False, True])
def test_an_unsent_answer_moves_to_the_member_when_the_repost_is_late(plural, is_written):
    original = plural.say("Wren", f"k: {BOT} I play chess")
    plural.hear()
    plural.end_waits()
    if is_written:
        plural.will_call("remember", text="Plays chess")
        plural.answer()
    repost = plural.repost(original, "Kestrel")
    plural.settle()
    assert plural.answered() == [repost["id"]]
    assert plural.known()["speaker"]["name"] == "Kestrel"
    assert plural.memories("Wren") == []
    assert Allowance.objects.get().used == 1


def test_tags_edited_into_an_old_message_attribute_it_without_a_second_reply(plural):
    original = plural.ask("Wren", "I like the sea")
    Hold.objects.update(written_at=timezone.now() - timedelta(hours=2))
    plural.edit(original, f"m: {BOT} I like the sea")
    plural.repost(original, "Mirri")
    plural.settle()
    question = plural.ask("Fox")
    assert plural.answered() == [original["id"], question["id"]]
    assert plural.lines()[:-1] == [("Mirri", "@Tomori I like the sea")]


def test_a_repost_whose_event_never_came_is_found_by_its_deleted_original(plural):
    original = plural.say("Wren", f"m: {BOT} hello")
    plural.hear()
    repost = plural.repost(original, "Mirri")
    plural.events.clear()
    plural.delete(original)
    plural.settle()
    assert plural.answered() == [repost["id"]]


def test_a_repost_and_deletion_missed_by_a_stopped_bot_still_answer_the_repost(plural):
    original = plural.say("Wren", f"m: {BOT} hello")
    plural.hear()
    repost = plural.repost(original, "Mirri")
    plural.delete(original)
    plural.events.clear()
    plural.settle()
    plural.settle()
    assert plural.answered() == [repost["id"]]


@pytest.mark.parametrize("command", ["pk;e tomo is here", "PK!edit tomo is here"])
def test_an_edit_command_is_never_answered_and_history_shows_the_new_text(plural, team, command):
    plural.configure(persona=Persona.objects.create(team=team, name="Tomo", trigger_words=["tomo"]))
    repost = plural.proxy("Mirri", "nobody is here")
    plural.say("Wren", command)
    plural.say("Heron", command)
    plural.edit(repost, "tomo is here")
    question = plural.ask("Fox")
    assert plural.answered() == [question["id"]]
    assert plural.lines()[:-1] == [("Mirri", "tomo is here")]


def reproxy(chat, old, member, *, seen):
    command = chat.say("Wren", f"pk;rp {member}", "general" if seen else "dm")
    if not seen:
        chat.events.pop()
    new = chat.repost(command | {"channel_id": old["channel_id"], "content": old["content"]}, member)
    chat.delete(old)
    chat.settle()
    return new


@pytest.mark.parametrize("seen", [True, False])
def test_a_reproxy_changes_the_speaker_in_history_and_gets_no_second_reply(plural, seen):
    old = plural.proxy("Mirri")
    reproxy(plural, old, "Rowan", seen=seen)
    question = plural.ask("Fox")
    assert plural.answered() == [old["id"], question["id"]]
    assert plural.lines()[:-1] == [("Rowan", "@Tomori hello")]


def test_a_reproxy_moves_an_unsent_answer_to_the_new_member(plural):
    old = plural.repost(plural.say("Wren", f"m: {BOT} hello"), "Mirri")
    plural.hear()
    plural.look_up()
    new = reproxy(plural, old, "Rowan", seen=True)
    assert plural.answered() == [new["id"]]
    assert plural.known()["speaker"]["name"] == "Rowan"


def test_a_repost_deleted_with_a_cross_leaves_the_context_with_its_unsent_answer_and_memory(plural):
    repost = plural.repost(plural.say("Wren", f"k: {BOT} my secret"), "Kestrel")
    plural.hear()
    plural.look_up()
    plural.will_call("remember", text="Has a secret")
    plural.answer()
    plural.pluralkit.delete_by_reaction(repost["id"], str(plural.id_of("Wren")))
    question = plural.ask("Fox")
    assert plural.answered() == [question["id"]]
    assert "secret" not in plural.model.prompt()
    assert plural.memories("Kestrel") == []


def test_an_autoproxied_message_is_answered_although_its_author_is_a_bot(plural):
    repost = plural.repost(plural.say("Wren", f"{BOT} no tags"), "Rowan")
    plural.settle()
    assert repost["author"]["bot"]
    assert plural.answered() == [repost["id"]]


def test_a_trigger_word_that_is_only_a_tag_triggers_nothing(plural, team):
    plural.configure(persona=Persona.objects.create(team=team, name="M", trigger_words=["m"]))
    plural.proxy("Mirri", "just chatting")
    assert plural.replies() == []


def test_a_proxied_attachment_is_handled_once_and_charged_once(plural):
    plural.ask("Fox")
    reference = {"message_id": plural.replies()[0]["id"]}
    repost = plural.proxy("Mirri", "", attachments=[{"filename": "crash.log"}], message_reference=reference)
    assert repost["content"] == ""
    assert plural.answered()[1:] == [repost["id"]]
    assert plural.lines()[-1] == ("Mirri", "[attached: crash.log]")
    assert [each.used for each in Allowance.objects.all()] == [1, 1]


def test_a_member_is_answered_in_a_thread_of_a_chosen_channel(plural):
    general = plural.channel("general")
    thread = channel(plural.guild["id"], plural.world.new_id(), "tea") | {"type": 11, "parent_id": general}
    plural.guild["channels"][thread["id"]] = thread
    plural.world.emit("THREAD_CREATE", thread)
    plural.configure(channel_ids=[int(general)])
    repost = plural.proxy("Mirri", channel="tea")
    assert plural.answered("tea") == [repost["id"]]


def test_a_deleted_member_is_answered_with_no_identity_and_none_of_the_hosts_memories(plural):
    plural.command("Wren", "personal memories", add="The host's own secret")
    repost = plural.repost(plural.say("Wren", f"k: {BOT} hello"), "Kestrel")
    plural.system["members"].remove(plural.member("Kestrel"))
    plural.will_call("remember", text="Is gone")
    plural.settle()
    assert plural.answered() == [repost["id"]]
    assert "secret" not in plural.model.prompt()
    assert (SystemMember.objects.count(), Profile.objects.count(), Memory.objects.count()) == (0, 1, 1)


def test_two_systems_posting_at_once_through_one_webhook_keep_their_own_names_and_memories(plural):
    plural.add_system("Heron", "Reeds", "Sedge")
    plural.opt_in("Heron")
    first, second = plural.say("Wren", f"k: {BOT} same words"), plural.say("Heron", f"s: {BOT} same words")
    sedge, kestrel = plural.repost(second, "Sedge"), plural.repost(first, "Kestrel")
    plural.will_call("remember", text="Came first")
    plural.will_call("remember", text="Came second")
    plural.settle()
    assert sedge["webhook_id"] == kestrel["webhook_id"]
    assert plural.answered() == [kestrel["id"], sedge["id"]]
    assert (plural.memories("Kestrel"), plural.memories("Sedge")) == (["Came first"], ["Came second"])


@pytest.mark.parametrize("order", [(0, 0, 1, 1, 2, 2), (1, 0, 2), (2, 1, 0), (2, 0, 1), (0, 1, 2, 0, 1)])
def test_events_repeated_or_out_of_order_give_one_reply_on_the_repost(plural, order):
    plural.hear()
    original = plural.say("Wren", f"m: {BOT} hello")
    repost = plural.repost(original, "Mirri")
    plural.delete(original)
    events, plural.events = plural.events, []
    for index in order:
        plural.hear(events[index])
        plural.look_up()
    plural.settle()
    assert plural.answered() == [repost["id"]]


def test_history_shows_a_proxied_line_once_while_both_copies_exist_and_after_a_restart(plural, server):
    def history():
        lines = lines_of(rest.recent_messages(int(plural.channel("general"))), server)
        return [(line.speaker.name, line.text) for line in lines]

    plural.repost(plural.say("Wren", "m: tea time"), "Mirri")
    assert history() == []
    plural.settle()
    assert history() == [("Mirri", "tea time")]
    # All that a restart loses, and all that PluralKit may forget.
    waits._unexpected_reposts.clear()
    plural.pluralkit.rows.clear()
    assert history() == [("Mirri", "tea time")]


def test_no_message_text_stays_in_the_database_once_it_is_answered(plural):
    plural.proxy("Mirri")
    plural.ask("Wren")
    assert {row.message for model in (Hold, Lookup, Turn) for row in model.objects.all()} == {""}


def test_somebody_elses_unverified_file_does_not_prolong_a_wait(plural):
    plural.opt_in("Heron")
    plain = plural.say("Heron", f"{BOT} hello")
    plural.repost(plural.say("Wren", "m:", attachments=[{"filename": "cat.png"}]), "Mirri", saved=False)
    plural.hear()
    plural.end_waits()
    assert [hold.pk for hold in Hold.objects.filter(state="released")] == [int(plain["id"])]
