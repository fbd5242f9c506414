"""When the bot answers, and how, for everyone."""

import logging
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.chat import jobs
from memory.chat.models import Allowance, Turn
from memory.chat.replies import split
from memory.chat.transcript import HISTORY_LENGTH
from memory.models import Memory, Persona, Profile
from tests.support.chat import BOT
from tests.support.endpoint import calls, refuses, says
from tests.support.people import Client
from tomori.discord.models import OutboxItem
from tomori.sandbox import people
from tomori.servers.claims import release_server


@pytest.fixture
def pirate(chat, team):
    persona = Persona.objects.create(
        team=team, name="Pirate", instructions="Say arr.", trigger_words=["Capitão", "old salt"]
    )
    chat.configure(persona=persona)
    return persona


@pytest.mark.parametrize(
    ("text", "is_answered"),
    [
        (f"hi {BOT}", True),
        ("CAPITÃO, ahoy", True),
        ("you old  salt!", True),
        ("old saltpetre", False),
        ("https://example.org/capitão", False),
        ("just talking", False),
    ],
)
def test_a_mention_or_a_trigger_word_gets_the_personas_answer(chat, pirate, text, is_answered):
    chat.say("Fox", text)
    chat.settle()
    assert len(chat.replies()) == Profile.objects.count() == is_answered
    assert all(chat.model.prompt(index).startswith("You are Pirate.\n\nSay arr.") for index in range(is_answered))


def test_a_reply_is_answered_with_the_history_under_each_speakers_name(chat):
    chat.world.change_member(chat.guild["id"], str(chat.id_of("Heron")), nick="Grey")
    chat.say("Heron", "lovely day")
    chat.ask("Fox", "is it?")
    chat.say("Fox", "thanks", message_reference={"message_id": chat.replies()[0]["id"]})
    chat.settle()
    assert chat.lines() == [("Grey", "lovely day"), ("Fox", "@Tomori is it?"), ("Fox", "thanks")]
    assert chat.model.requests[-1]["messages"][2] == {"role": "assistant", "content": "Hello!"}
    assert [reply["mentions"] for reply in chat.replies()] == [[], []]


def test_a_dm_is_answered_by_the_default_persona(chat, pirate):
    chat.ask("Fox", channel="dm")
    assert len(chat.replies("dm", "Fox")) == 1
    assert chat.model.prompt().startswith("You are Tomori.")


def test_strangers_and_unclaimed_servers_never_reach_the_model(chat, server):
    dm, fox = chat.channel("dm", "Fox"), chat.say("Fox", "hello", "dm")
    chat.events.pop()
    people.leave(chat.world, chat.guild["id"], fox["author"]["id"])
    chat.world.emit("MESSAGE_CREATE", fox | {"channel_id": dm})
    chat.settle()
    release_server(server)
    chat.ask("Heron")
    chat.ask("Heron", channel="dm")
    assert chat.model.requests == []


def test_chat_keeps_to_its_switch_and_its_channels(chat):
    chat.configure(channel_ids=[int(chat.channel("levels"))])
    chat.ask("Fox")
    chat.ask("Fox", channel="levels")
    chat.configure(enabled=False)
    chat.ask("Fox", channel="levels")
    assert (len(chat.replies()), len(chat.replies("levels"))) == (0, 1)


def test_a_repeated_event_is_answered_once_and_a_deleted_question_not_at_all(chat):
    chat.hear()
    asked = chat.say("Fox", f"{BOT} hello")
    event = chat.events[0]
    chat.settle()
    chat.hear(event)
    chat.delete(chat.say("Heron", f"{BOT} never mind"))
    chat.settle()
    assert chat.answered() == [asked["id"]]


def test_the_bot_answers_even_where_it_cannot_read_the_history(chat):
    chat.wiretap.refuse("GET", "/messages", 403, {"message": "Missing Access", "code": 50001})
    chat.ask("Fox")
    assert chat.lines() == [("Fox", "@Tomori hello")]


def test_a_long_answer_is_split_and_loses_nothing(chat):
    text = " ".join(f"word{index}." for index in range(3000))
    chat.model.will(says(text))
    asked = chat.ask("Fox")
    assert len(chat.replies()) == 15
    assert " ".join(reply["content"] for reply in chat.replies()) == text
    assert chat.answered() == [asked["id"]]


def test_a_split_code_block_is_closed_and_opened_again():
    parts = split("```python\n" + "print(1)\n" * 400 + "```")
    assert [(part[:9], part[-3:], len(part) <= 2000) for part in parts] == [("```python", "```", True)] * 2
    assert max(map(len, split("x" * 5000))) <= 2000


def stream_ends_early(exchange):
    exchange.start_stream()
    exchange.chunk(content="The safe dose is 1")


REMEMBERING = {"index": 0, "id": "1", "function": {"name": "remember", "arguments": '{"text": "Is allergic to"}'}}


@pytest.mark.parametrize(
    "steps",
    [
        [says("The safe dose is 1", finish_reason="length")],
        [stream_ends_early] * 3,
        [says("The safe dose is 1", finish_reason="length", tool_calls=[REMEMBERING])],
        [calls("remember", text="Plays the oboe"), says("The safe dose is 1", finish_reason="length")],
        [says("dose " * 30_000)],
    ],
)
def test_a_cut_off_answer_is_not_posted_and_changes_no_memory(chat, steps):
    chat.model.will(*steps)
    chat.ask("Fox")
    [reply] = chat.replies()
    assert reply["content"].startswith("Sorry, my answer was cut off")
    assert not Memory.objects.exists()


@pytest.mark.parametrize(("step", "cause"), [(refuses("No credit left", 402), "402"), (says(""), "empty")])
def test_a_failure_is_brief_in_discord_explained_in_the_dashboard_and_frees_the_channel(chat, api, server, step, cause):
    chat.model.will(step)
    chat.say("Fox", f"{BOT} hello")
    chat.ask("Heron")
    assert [reply["content"][:5] for reply in chat.replies()] == ["Sorry", "Hello"]
    assert cause not in chat.replies()[0]["content"]
    assert cause in api.get(f"/servers/{server.pk}/chat/").text.partition("Answers that failed")[2]
    assert sorted(each.used for each in Allowance.objects.all()) == [0, 1]


def test_a_providers_error_that_quotes_a_memory_is_shown_and_logged_nowhere(chat, api, server, staff, caplog):
    chat.command("Fox", "personal memories", add="Takes insulin")
    chat.model.otherwise = lambda exchange: refuses(f"Bad input: {chat.known()['speaker']}")(exchange)
    with caplog.at_level(logging.INFO):
        chat.ask("Fox")
    turn = Turn.objects.get()
    pages = [api.get(f"/servers/{server.pk}/chat/"), Client(staff).get(f"/admin/chat/turn/{turn.pk}/change/")]
    assert "insulin" in chat.model.prompt()
    assert [page.status_code for page in pages] == [200, 200]
    assert turn.error
    assert "insulin" not in str([turn.error, chat.replies(), caplog.text, *(page.text for page in pages)])


def test_the_team_does_not_read_what_an_endpoint_says_about_a_members_own_key(chat):
    chat.command("Fox", "personal api-key", key="foxs-key")
    chat.model.will(refuses("The account of fox@example.org is closed", 401))
    chat.ask("Fox")
    assert "/personal api-key" in chat.replies()[0]["content"]
    assert "example.org" not in Turn.objects.get().error


def test_members_share_their_hosts_quota_and_are_told_of_it_once(plural):
    plural.configure(daily_quota=2)
    for member in ("Mirri", "Rowan", "Kestrel", "Mirri"):
        plural.proxy(member)
    plural.ask("Fox")
    assert [reply["content"][:12] for reply in plural.replies()] == ["Hello!", "Hello!", "This account", "Hello!"]


def test_members_share_their_hosts_cooldown(plural):
    plural.configure(cooldown_seconds=60)
    first = plural.proxy("Mirri")
    plural.proxy("Rowan")
    Allowance.objects.update(last_used_at=timezone.now() - timedelta(seconds=61))
    later = plural.proxy("Rowan")
    assert plural.answered() == [first["id"], later["id"]]


def test_a_turn_that_kills_its_workers_fails_and_a_stale_one_is_dropped(chat):
    chat.say("Fox", f"{BOT} hello")
    chat.say("Heron", f"{BOT} hello", "levels")
    chat.hear()
    long_ago = timezone.now() - timedelta(hours=1)
    Turn.objects.update(queued_at=long_ago)
    Turn.objects.filter(account_id=chat.id_of("Fox")).update(state="running", attempts=3, lease_until=long_ago)
    jobs.recover_turns()
    assert [turn.state for turn in Turn.objects.order_by("pk")] == ["failed", "dropped"]


@pytest.mark.parametrize("privacy", ["minimal", "full"])
def test_the_model_sees_what_a_message_replies_to_unless_its_author_is_private(chat, privacy):
    chat.command("Heron", "personal privacy", level=privacy)
    claim = chat.say("Heron", "Bees can count")
    for _ in range(HISTORY_LENGTH):
        chat.say("Moth", "filler")
    chat.ask("Fox", "is this true?", message_reference={"message_id": claim["id"]})
    quoted = '"replying_to": {"from": "Heron", "text": "Bees can count"}'
    assert (quoted in chat.model.prompt(), "Bees" in chat.model.prompt()) == (privacy == "minimal",) * 2


@pytest.mark.parametrize(
    ("answer", "sent"), [('{"from": "Tomori", "text": "Hi!"}', "Hi!"), ('{"text": "Hi!"}', '{"text": "Hi!"}')]
)
def test_only_an_answer_that_imitates_the_history_is_unwrapped(chat, answer, sent):
    chat.model.will(says(answer))
    chat.ask("Fox")
    assert chat.replies()[0]["content"] == sent


def test_an_answers_text_is_kept_only_until_it_is_sent(chat):
    chat.ask("Fox")
    chat.say("Heron", f"{BOT} hello")
    chat.hear()
    chat.answer()
    jobs.forget_sent_answers()
    assert ["Hello!" in str(effect.payload) for effect in OutboxItem.objects.order_by("pk")] == [False, True]
