"""Embeds, pings, and the cards that act on messages, threads and members."""

from datetime import timedelta

import pytest
from django.utils import timezone

from graphs.runtime.runlog import runs_in_words
from tests.support.cards import matches, post, put, reply, wait
from tests.support.chat import BOT
from tests.support.commands import option
from tests.support.graphs import graph
from tests.support.people import Client, person_id, role_id
from tests.support.waiting import until
from tomori.accounts.models import HostAccount
from tomori.servers.permissions import Permission

TIME_OUT = ("time_out", {"duration": "1h"})


def test_an_embed_has_all_its_parts(discord, live_graph, last, guild):
    parts = {"title": "For {name}", "color": "#102030", "footer": "{server}", "thumbnail": "{member.avatar}"}
    parts |= {"image": "https://example.org/{words}.png", "embed_fields": [{"name": "Level", "value": "{level}"}]}
    live_graph(matches("!card"), post("Hi", style="embed", **parts))
    discord.say("Fox", "!card a/b?c")
    (embed,) = last()["embeds"]
    assert (embed["title"], embed["color"], embed["footer"]["text"]) == ("For Fox", 0x102030, "Lantern Hall")
    assert embed["thumbnail"]["url"] == f"https://cdn.discordapp.com/avatars/{person_id(guild, 'Fox')}/{'f0' * 16}.png"
    assert (embed["image"]["url"], embed["fields"][0]["value"]) == ("https://example.org/a%2Fb%3Fc.png", "0")


def test_an_embed_that_placeholders_make_too_long_or_empty_is_still_posted(discord, live_graph, last):
    fields = [*(6 * [{"name": "Text", "value": "{words}"}]), {"name": "{attachment}", "value": "{attachment}"}]
    live_graph(matches("!long"), post("{words}", style="embed", embed_fields=fields, image="{words}"))
    discord.say("Fox", "!long " + "x" * 1900)
    (embed,) = last()["embeds"]
    assert (len(embed["fields"]), "image" in embed, embed["description"][-2:]) == (7, False, "x…")


@pytest.mark.parametrize("style", ["text", "embed"])
def test_only_those_whom_the_card_names_are_pinged(commands, discord, guild, style):
    answer = reply("{target} {other} {text}", style=style, ping_members=["target"], ping_roles=["Regular"])
    commands.add_graph("call", answer, options=[option("target", "user"), option("other", "user"), option("text")])
    discord.settle()
    wren, heron = person_id(guild, "Wren"), person_id(guild, "Heron")
    typed = f"@everyone <@{heron}> <@&{role_id(guild, 'Veteran')}>"
    message = discord.command("Fox", "call", target=wren, other=heron, text=typed)
    assert [each["id"] for each in message["mentions"]] == [wren]
    assert (message["mention_roles"], message["mention_everyone"]) == ([role_id(guild, "Regular")], False)


def test_later_cards_act_on_a_message_that_is_not_sent_yet(discord, live_graph, last):
    on_it = {"message": "news"}
    acting = [
        ("react", {"emoji": ":star:", **on_it}),
        ("pin_message", on_it),
        ("edit_message", {"text": "Two", **on_it}),
    ]
    live_graph(matches("go"), post("One", save_as="news"), *acting, reply("{news.link}"))
    discord.say("Fox", "go")
    news = last()
    assert (news["content"], news["pinned"], news["reactions"][0]["emoji"]["name"]) == ("Two", True, "⭐")
    assert last("general")["content"].endswith(f"/{news['channel_id']}/{news['id']}")


def test_a_stored_message_is_acted_on_by_a_later_run(commands, discord, say):
    commands.add_graph("sticky", reply("Here", save_as="server.sticky"))
    commands.add_graph("unstick", ("delete_message", {"message": "server.sticky"}), reply("Gone"))
    assert "holds no message" in say("Fox", "unstick")
    sticky = discord.command("Fox", "sticky")
    assert (say("Fox", "unstick"), discord.current(sticky)) == ("Gone", None)


def test_a_reaction_to_a_sent_message_finds_its_values(discord, live_graph, last, posted):
    cards = [
        matches("go"),
        post("Vote", save_as="vote"),
        put("vote.topic", "{words}"),
        ("reaction_added", {}),
        post("{message.topic}"),
    ]
    live_graph(*cards, links=["c1 next c2", "c2 next c3", "c4 next c5"])
    discord.say("Fox", "go tea")
    discord.react("Wren", last(), "👍")
    assert posted() == ["Vote", "tea"]


def test_a_stored_thread_is_the_one_that_discord_made(discord, live_graph, posted):
    start = ("start_thread", {"name": "{words}", "kind": "message", "save_as": "member.thread"})
    cards = [
        matches("!new"),
        start,
        matches("!here"),
        ("if", {"formula": "{channel} = {member.thread}"}),
        reply("Yours"),
    ]
    live_graph(*cards, links=["c1 next c2", "c3 next c4", "c4 yes c5"])
    asked = discord.say("Fox", "!new Tea")
    discord.settle()
    assert [each["id"] for each in discord.threads()] == [asked["id"]]
    for person in ("Fox", "Heron"):
        discord.say(person, "!here", channel="Tea")
    assert posted("Tea") == ["Yours"]


def test_what_waits_for_a_message_that_was_refused_is_refused_too(discord, live_graph, server, wiretap):
    live_graph(matches("go"), post("One", save_as="news"), ("pin_message", {"message": "news"}))
    wiretap.refuse("POST", "/messages", 403, {"code": 50013, "message": "Missing Permissions"})
    discord.say("Fox", "go")
    discord.settle()
    assert "The message no longer exists" in runs_in_words(server, "Fox")


def test_a_message_is_deleted_after_a_wait(discord, live_graph, move_clock):
    live_graph(matches("spam"), wait("1m"), ("delete_message", {}))
    message = discord.say("Fox", "spam")
    discord.settle()
    assert discord.current(message)
    move_clock(timezone.now() + timedelta(minutes=1))
    discord.settle()
    assert discord.current(message) is None


def test_a_nickname_is_set_cut_and_removed(discord, live_graph, guild):
    live_graph(matches("!nick"), ("set_nickname", {"nickname": "{words}"}))
    for typed, expected in (("a" * 40, "a" * 32), ("", None)):
        discord.say("Fox", f"!nick {typed}")
        discord.settle()
        assert guild["members"][person_id(guild, "Fox")]["nick"] == expected


@pytest.fixture
def moderator(server, guild, editor):
    """A client for Heron, whose role may manage messages and roles, and nothing more."""
    HostAccount.objects.create(pk=person_id(guild, "Heron"), user=editor)
    return Client(editor)


def saving(client, server, *cards):
    path = f"servers/{server.pk}/reward-graph/"
    answer = client.put(path, {"version": client.get(path).json()["version"], "graph": graph(matches("x"), *cards)})
    return [problem["message"] for problem in answer.json().get("problems", [])]


@pytest.mark.parametrize(
    ("card", "lacking"),
    [
        (("delete_message", {}), None),
        (("react", {"emoji": "👍"}), None),
        (TIME_OUT, "Timeout Members"),
        (("set_nickname", {}), "Manage Nicknames"),
        (("pin_message", {}), "Pin Messages"),
        (("close_thread", {}), "Manage Threads"),
        (post("Hi", ping_roles=["Regular"]), "Mention @everyone"),
    ],
)
def test_nobody_builds_what_they_could_not_do_in_discord(server, moderator, card, lacking):
    assert [f"You lack {lacking}" in each for each in saving(moderator, server, card)] == [True] * bool(lacking)


def test_a_timeout_reaches_nobody_whom_its_maker_could_not(discord, server, moderator, guild):
    server.roles.filter(name="Moderator").update(permissions=Permission.MODERATE_MEMBERS)
    assert saving(moderator, server, TIME_OUT) == []
    with discord.world.lock:
        discord.world.change_member(guild["id"], person_id(guild, "Moth"), roles=[role_id(guild, "Moderator")])
    for person in ("Moth", "Fox"):
        discord.say(person, "x")
    discord.settle()
    members = (guild["members"][person_id(guild, name)] for name in ("Moth", "Fox"))
    assert [bool(each.get("communication_disabled_until")) for each in members] == [False, True]
    assert "does not rank below" in runs_in_words(server, "Moth")


@pytest.mark.parametrize(("channel", "is_repeated"), [("general", True), ("staff", False)])
def test_a_graph_repeats_nothing_from_a_channel_that_its_maker_cannot_read(
    discord, server, guild, editor, posted, channel, is_repeated
):
    HostAccount.objects.create(pk=person_id(guild, "Moth"), user=editor)
    assert saving(Client(editor), server, post("{text}")) == []
    discord.say("Otter", "x is the password", channel=channel)
    assert posted() == ["x is the password"] * is_repeated


def test_chat_does_not_read_what_a_graph_repeated(live, live_graph):
    live_graph(
        matches("!echo"),
        post("They said: {words}"),
        matches("!plain"),
        post("A notice"),
        links=["c1 next c2", "c3 next c4"],
    )
    for text in ("!echo my diagnosis", "!plain"):
        live.say("Fox", text)
    live.settle()
    live.say("Heron", f"{BOT} what is new?", channel="levels")
    until(lambda: live.model.requests)
    assert ("A notice" in live.model.prompt(), "diagnosis" in live.model.prompt()) == (True, False)
