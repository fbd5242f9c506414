import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from graphs.models import GraphRun, Webhook
from graphs.runtime import listeners, webhooks
from graphs.runtime.runlog import runs_in_words
from tests.support.cards import give, matches, post, reply, wait, when
from tests.support.graphs import sent
from tests.support.people import Client, channel_id, person_id, role_id
from tests.support.statements import is_revision_check
from tests.support.waiting import until
from tomori.discord.events import Member, ReactionChanged, VoiceMoved

BOTH = ["c1 next c2", "c3 next c4"]


@pytest.mark.parametrize(
    ("trigger", "shown", "typed", "expected"),
    [
        (matches("!say", match="start"), "{words}", "!SAY  Ｈello *you*", r"Ｈello \*you\*"),
        (matches("straße"), "{words}", "Die STRASSE ist lang", "ist lang"),
        (matches(r"(\d+)d(?P<sides>\d+)", match="pattern"), "{words} {sides}", "roll 3D20", "3 20"),
        (matches("(a+)+$", match="pattern"), "never", "a" * 1990 + "!", None),
        (
            ("message_sent", {}),
            "{links.count} {links}",
            "see <https://a.example/x>, https://b.example.",
            "2 https://a.example/x, https://b.example",
        ),
    ],
)
def test_a_message_trigger_supplies_what_was_written(discord, live_graph, posted, trigger, shown, typed, expected):
    live_graph(trigger, post(shown))
    discord.say("Fox", typed)
    assert posted() == ([expected] if expected else [])


def test_a_card_acts_on_whoever_is_mentioned_or_replied_to(discord, live_graph, guild):
    live_graph(matches("!vip"), give(who="mentioned"), give("Wordle Wizard", who="replied_to"))
    question = discord.say("Moth", "Me?")
    discord.say("Heron", f"!vip <@{person_id(guild, 'Fox')}>", message_reference={"message_id": question["id"]})
    discord.settle()
    assert [
        discord.has_role(*each) for each in (("Fox", "Veteran"), ("Moth", "Wordle Wizard"), ("Moth", "Veteran"))
    ] == [True, True, False]


def test_a_messages_text_is_kept_only_while_a_card_still_needs_it(discord, live_graph, server, teammate, later):
    live_graph(("message_sent", {}), when('{text} contains "secret"'), wait("1h"), when("count({text}) > 5"), give())
    for text in ("a secret plan", "nothing"):
        discord.say("Fox", text)
    discord.settle()
    (run,) = GraphRun.objects.all()
    assert ("secret plan" in str(run.waits.get().iteration), "secret plan" in str(vars(run))) == (True, False)
    assert "Fox" not in Client(teammate).get(f"/servers/{server.pk}/runs/").text


def test_edits_and_deletions(discord, live_graph, posted, guild):
    live_graph(
        ("message_edited", {"channel": "general"}),
        post("Now: {text}"),
        ("message_deleted", {}),
        post("{author.name}: {text}"),
        links=BOTH,
    )
    message = discord.say("Fox", "One")
    discord.edit(message, "Two")
    discord.edit(discord.say("Fox", "Elsewhere", channel="wordle"), "Changed")
    discord.delete(message)
    assert posted() == ["Now: Two", "Fox: Two"]
    discord.delete(discord.bot_messages("levels")[0])
    assert len(posted()) == 1


def test_a_graphs_own_deletion_starts_no_run(discord, live_graph, posted):
    live_graph(matches("spam"), ("delete_message", {}), ("message_deleted", {}), post("Deleted"), links=BOTH)
    message = discord.say("Fox", "spam")
    discord.settle()
    assert (discord.current(message), posted()) == (None, [])


def test_reactions_give_and_take_a_role(discord, live_graph, wiretap):
    live_graph(
        ("reaction_added", {"emoji": "❤"}),
        give(),
        ("reaction_removed", {"emoji": "❤️"}),
        ("remove_role", {"role": "Veteran"}),
        links=BOTH,
    )
    message, held = discord.say("Heron", "React"), []
    for change, emoji in ((discord.react, "👍"), (discord.react, "❤️"), (discord.unreact, "❤️")):
        change("Fox", message, emoji)
        discord.settle()
        held.append(discord.has_role("Fox", "Veteran"))
    assert (held, wiretap.sent("GET", message["id"])) == ([False, True, False], [])


def test_voice_leaving_and_the_end_of_a_boost(discord, live_graph, posted, guild):
    cards = [("voice_joined", {}), post("{name} in {channel}"), ("voice_left", {}), post("{name} out")]
    cards += [("boost_ended", {}), post("{name} stopped"), ("member_left", {}), post("{name} left")]
    live_graph(*cards, links=[*BOTH, "c5 next c6", "c7 next c8"])
    for channel in ("lounge", "lounge", None):
        discord.voice("Fox", channel)
    with discord.world.lock:
        discord.world.change_member(guild["id"], person_id(guild, "Fox"), premium_since=None)
    discord.leave("Fox")
    assert posted() == [f"Fox in <#{channel_id(guild, 'lounge')}>", "Fox out", "Fox stopped", "Fox left"]


def test_roles_that_give_roles_come_to_an_end(discord, live_graph, guild, server, wiretap):
    veteran = {"role": "Veteran"}
    live_graph(("role_gained", veteran), ("remove_role", veteran), ("role_lost", veteran), give(), links=BOTH)
    with discord.world.lock:
        discord.world.change_member(guild["id"], person_id(guild, "Moth"), roles=[role_id(guild, "Veteran")])
    until(lambda: "five times in a row" in runs_in_words(server, "Moth"))
    discord.settle()
    assert GraphRun.objects.count() == 6
    assert "Moth gains @Veteran" in runs_in_words(server, "Moth")


def test_events_that_no_trigger_matches_only_check_the_revision(server, live_graph, guild):
    live_graph(("reaction_added", {"emoji": "⭐"}), give())
    place, fox, now = int(channel_id(guild, "general")), Member(int(person_id(guild, "Fox"))), timezone.now()

    def hear():
        listeners.match_reactions(100 * [ReactionChanged(server.pk, place, 5, fox.id, "👍", True, now, fox)])
        listeners.notice_voice(100 * [VoiceMoved(server.pk, fox, None, place, now)])

    hear()
    with CaptureQueriesContext(connection) as statements:
        hear()
    assert [is_revision_check(each["sql"]) for each in statements] == [True, True]


@pytest.fixture
def address(api, saved, live_graph):
    live_graph(("webhook_received", {"keys": ["user.name", "tags.1", "n"]}), post("{user_name} {tags_1} {n}"))
    return lambda: "/hooks/" + api.post(f"graphs/{saved.pk}/webhooks/c1/").json()["address"].rpartition("/")[2]


def call(address, body, **headers):
    data = body if isinstance(body, bytes) else json.dumps(body)
    return Client().generic("POST", address, data, "application/json", headers=headers).status_code


def test_a_webhook_starts_a_run_with_its_fields_as_text(address):
    body = {"user": {"name": "@everyone {xp}"}, "tags": ["a", {"b": True}], "n": 2.5}
    assert [call(url := address(), body), call(url, [1]), call(url, b"")] == [204, 204, 204]
    assert sent() == [r'\@everyone {xp} {"b": true} 2.5']


def test_a_replaced_address_stops_working_and_none_is_stored(address, live_graph):
    old, new = address(), address()
    assert (call(old, {"n": 1}), call(new, {"n": 2}), new[7:] in str(vars(Webhook.objects.get()))) == (404, 204, False)
    live_graph(matches("x"), reply())
    assert (call(new, {"n": 3}), [each.strip() for each in sent()]) == (404, ["2"])


def test_a_webhook_refuses_bad_calls_and_repeats_and_too_many(address, later):
    url = address()
    assert [call(url, each) for each in (b"{", b"\xff", b" " * (webhooks.MAX_BODY_BYTES + 1))] == [400, 400, 413]
    assert [call(url, {"n": 1}, idempotency_key="same") for _ in range(61)] == [204] * 60 + [429]
    later(seconds=61)
    assert (call(url, {"n": 2}), len(sent())) == (204, 2)
