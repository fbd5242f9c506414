"""Buttons, menus, forms and panels, from the bot to the sandbox and back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from graphs.models import GraphRun, Panel, PostedMessage
from graphs.runtime import jobs
from graphs.runtime.runlog import runs_in_words
from tests.support.cards import button, give, matches, post, pressed, put, reply
from tests.support.commands import option
from tests.support.graphs import graph, save
from tests.support.people import Client, person_id, role_id
from tests.support.waiting import until
from tomori.accounts.export_and_erasure import erase_account, export_account
from tomori.discord import interactions
from tomori.discord.jobs import prune_effects
from tomori.discord.models import OutboxItem

GONE = "Sorry, this is no longer in use."
TWO_PATHS = ["c1 next c2", "c3 next c4"]
FORM = ("form_submitted", {"name": "ask", "title": "Ask", "questions": [{"name": "what", "label": "What?"}]})


def panel(text="Press", **more):
    return "panel", {"channel": "levels", "text": text, **more}


def custom_id(message):
    return message["components"][0]["components"][0]["custom_id"]


@pytest.fixture
def offered(discord, live_graph, last):
    """The message that the bot posts for Fox, with the button "Go" whose press runs these cards."""

    def offered(*cards, **gate):
        chain = [f"c{number} next c{number + 1}" for number in range(3, 3 + len(cards))]
        live_graph(
            matches("hi"),
            post("Press", buttons=[button("go")]),
            pressed("go", **gate),
            *cards,
            links=["c1 next c2", *chain],
        )
        discord.say("Fox", "hi")
        return last()

    return offered


def test_a_press_is_about_whoever_presses_and_knows_whom_the_message_was_for(offered, discord, answer):
    message = offered(reply("{name} for {addressee.name}"))
    assert answer(discord.press("Wren", message, "Go")) == "Wren for Fox"


def test_a_press_can_be_limited_to_its_addressee(offered, discord, answer):
    message = offered(give(), only_addressee=True)
    assert answer(discord.press("Wren", message, "Go")) == "This is for someone else."
    assert answer(discord.press("Fox", message, "Go")) is None
    assert [discord.has_role(name, "Veteran") for name in ("Wren", "Fox")] == [False, True]


def test_a_press_works_after_a_restart_and_once_the_run_log_has_gone(offered, discord, answer, bot, start_bot):
    message = offered(reply("Still here"), ("edit_message", {"text": "Pressed"}))
    bot.stop()
    GraphRun.objects.all().delete()
    OutboxItem.objects.update(settled_at=timezone.now() - timedelta(days=200))
    prune_effects()
    assert not OutboxItem.objects.exists()
    start_bot()
    assert answer(discord.press("Wren", message, "Go")) == "Still here"
    assert discord.current(message)["content"] == "Pressed"


def test_a_press_whose_card_is_gone_says_so(offered, discord, answer, live_graph):
    message = offered(give())
    live_graph(matches("hi"), reply())
    refusal = discord.press("Wren", message, "Go")
    assert (answer(refusal), refusal.message["flags"]) == (GONE, 64)


def test_a_forged_id_does_nothing(discord, live_graph, last, answer, guild, saved):
    menu = {"name": "pick", "roles": ["Regular"]}
    cards = [
        matches("a"),
        post("A", buttons=[button("go")]),
        matches("b"),
        post("B", buttons=[button("admin")], menu=menu),
    ]
    cards += [pressed("go"), pressed("admin"), ("menu_chosen", {"name": "pick"}), FORM, give()]
    live_graph(*cards, links=[*TWO_PATHS, "c6 next c9", "c7 next c9", "c8 next c9"])
    discord.say("Fox", "a")
    plain = last()
    discord.say("Fox", "b")
    staff = last()
    admin = staff["components"][1]["components"][0]["custom_id"]
    forged = [
        (plain, custom_id(plain).replace("go", "admin"), None),
        (plain, admin, None),
        (staff, custom_id(staff), [f"<@&{role_id(guild, 'Veteran')}>"]),
        (staff, admin, ["x"]),
        (plain, f"f:{saved.pk:x}:ask:{'0' * 24}", None),
        (plain, f"m:{'f' * 16}:go", None),
        (plain, "anything", None),
    ]
    assert {answer(discord.interact("Wren", *each)) for each in forged} == {GONE}
    assert not discord.has_role("Wren", "Veteran")


def test_a_private_message_can_be_edited_and_deleted_by_its_buttons(commands, discord, answer):
    offer = reply("Sure?", private=True, buttons=[button("yes"), button("no")])
    cards = [offer, pressed("yes"), ("edit_message", {"text": "Done"}), pressed("no"), ("delete_message", {})]
    commands.add_graph("ask", *cards, links=[*TWO_PATHS, "c5 next c6"])
    discord.settle()
    message = discord.command("Fox", "ask")
    answer(discord.press("Fox", message, "Yes"))
    assert (discord.current(message)["content"], message["flags"]) == ("Done", 64)
    answer(discord.press("Fox", message, "No"))
    assert discord.current(message) is None


def test_each_reply_is_private_or_not_also_after_a_deferral(commands, discord, monkeypatch, guild):
    commands.add_graph("two", reply("Secret", private=True), reply("Open"))
    discord.settle()
    for seconds in (1.5, 0):
        monkeypatch.setattr(interactions, "_seconds_to_wait", lambda _call, seconds=seconds: seconds)
        discord.open_form("Fox", "two")
    assert [(each["content"], each["flags"] & 64) for each in discord.bot_messages()] == 2 * [
        ("Secret", 64),
        ("Open", 0),
    ]


def test_a_button_in_a_dm_acts_in_its_server(discord, live_graph, last, answer):
    live_graph(
        matches("hi"), ("send_dm", {"text": "Join?", "buttons": [button("go")]}), pressed("go"), give(), links=TWO_PATHS
    )
    discord.say("Fox", "hi")
    answer(discord.press("Fox", last("dm", "Fox"), "Go"))
    assert discord.has_role("Fox", "Veteran")


def test_a_menu_gives_all_that_was_chosen(discord, live_graph, last, answer):
    menu = {"name": "pick", "options": ["Tea", "Milk", "Jam"], "most": 2}
    live_graph(panel(menu=menu), ("menu_chosen", {"name": "pick"}), reply("{choice}: {choices}"), links=["c2 next c3"])
    assert answer(discord.choose("Fox", last(), "Jam", "Tea")) == "Jam: Jam, Tea"


def test_only_editors_see_what_was_typed_into_a_form(offered, discord, answer, server, api, teammate, live_graph, last):
    cards = [
        panel(buttons=[button("go")]),
        pressed("go"),
        ("show_form", {"name": "ask"}),
        FORM,
        reply("Got {what}", private=True),
    ]
    live_graph(*cards, links=["c2 next c3", "c4 next c5"])
    assert answer(discord.submit("Fox", discord.press("Fox", last(), "Go"), what="a secret")) == "Got a secret"
    log = f"/servers/{server.pk}/runs/"
    assert [
        "a secret" in each for each in (api.get(log).text, Client(teammate).get(log).text, runs_in_words(server, "Fox"))
    ] == [True, False, False]


def test_an_anonymous_command_keeps_no_addressee(commands, discord, answer):
    cards = [reply(), post("{text}", buttons=[button("hug")]), pressed("hug"), reply("[{addressee}]")]
    commands.add_graph(
        "vent",
        *cards,
        links=["c1 next c2", "c2 next c3", "c4 next c5"],
        options=[option("text")],
        private=True,
        anonymous=True,
    )
    discord.settle()
    discord.command("Fox", "vent", text="Ugh")
    (message,) = until(lambda: discord.bot_messages("levels"))
    assert (answer(discord.press("Wren", message, "Hug")), PostedMessage.objects.get().addressee) == ("[]", None)
    assert set(GraphRun.objects.values_list("account_id", flat=True)) == {0}


def test_erasing_forgets_whom_a_message_was_for(offered, discord, answer, guild):
    message, fox = offered(reply("[{addressee}]")), int(person_id(guild, "Fox"))
    assert len(export_account(fox)["messages_addressed_to_you"]) == 1
    erase_account(fox)
    assert answer(discord.press("Wren", message, "Go")) == "[]"


def test_a_panel_follows_its_card_and_its_values(discord, live_graph, last, answer, api, server):
    cards = [panel("Count: {server.n}", buttons=[button("go")]), pressed("go"), put("server.n", "{server.n} + 1")]
    document, first = live_graph(*cards, links=["c2 next c3"]), last()
    answer(discord.press("Fox", first, "Go"))
    assert (first["content"], last()["content"], last()["id"]) == ("Count: 0", "Count: 1", first["id"])
    document["cards"][0]["fields"] |= {"channel": "general", "style": "embed"}
    save(api, server, document)
    assert (last("general")["embeds"][0]["description"], discord.current(first)) == ("Count: 1", None)
    save(api, server, graph())
    jobs.refresh_panels()
    discord.settle()
    assert (discord.bot_messages("general"), Panel.objects.count()) == ([], 0)


@pytest.mark.parametrize("is_seen", [True, False])
def test_a_deleted_panel_is_posted_again(discord, live_graph, last, bot, start_bot, is_seen):
    live_graph(panel())
    first = last()
    Panel.objects.update(posted_at=timezone.now() - timedelta(minutes=1))
    if not is_seen:
        bot.stop()
    discord.delete(first)
    if not is_seen:
        start_bot()
        discord.settle()
        jobs.refresh_panels()
        discord.settle()
        jobs.check_panels()
    assert last()["id"] != first["id"]


def test_a_commands_panel_and_triggers_stop_while_it_is_off(commands, discord, last, posted):
    command = commands.add_graph(
        "help-me", reply(), panel(), matches("hi"), reply("Hello"), links=["c1 next c2", "c4 next c5"]
    )
    last()
    discord.say("Fox", "hi")
    assert posted("general") == ["Hello"]
    commands.change(command, enabled=False)
    jobs.refresh_panels()
    discord.say("Fox", "hi")
    assert (posted("general"), posted()) == (["Hello"], [])
    commands.change(command, enabled=True)
    assert last()["content"] == "Press"
    commands.delete(command)
    assert posted() == []
