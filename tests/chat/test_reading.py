"""The model sees what a person sees, and privacy covers all of it."""

import pytest

from memory.chat.models import Block
from memory.chat.places import block_fingerprint
from memory.chat.transcript import HISTORY_LENGTH
from tests.support.chat import BOT
from tests.support.people import role_id
from tomori.sandbox import messages, threads
from tomori.sandbox.world import user

LONG = "The ferry timetable, in full. " * 60 + "The last boat leaves at nine."


def forwarded(chat):
    chat.forward("Fox", chat.say("Heron", LONG, "levels"))
    chat.ask("Fox")


def replied_to(chat):
    target = chat.say("Heron", LONG)
    chat.fill()
    chat.ask("Fox", message_reference={"message_id": target["id"]})


def replied_to_by_a_member(chat):
    target = chat.say("Heron", "The last boat leaves at nine.")
    chat.fill()
    chat.opt_in()
    chat.proxy("Mirri", message_reference={"message_id": target["id"]})


def embedded(chat):
    embed = {"title": "Ferries", "fields": [{"name": "Note", "value": "The last boat leaves at nine."}]}
    chat.say("Heron", "", embeds=[embed])
    chat.ask("Fox")


def reply_to_a_command(chat):
    about = {
        "type": 20,
        "webhook_id": "77",
        "interaction_metadata": {"user": chat.world.user(str(chat.id_of("Heron")))},
    }
    general = chat.world.channel(chat.channel("general"))
    messages.publish(chat.world, general, user("77", "Timetables", bot=True), {"content": LONG}, **about)
    chat.ask("Fox")


def sticker(chat):
    chat.say("Heron", "", sticker_items=[{"id": "5", "name": "boat leaves at nine", "format_type": 1}])
    chat.ask("Fox")


def thread_starter(chat, *, is_long=False):
    starter = chat.say("Heron", LONG)
    threads.start_on_message(
        chat.world, starter["channel_id"], starter["id"], str(chat.id_of("Fox")), {"name": "boat leaves"}
    )
    if is_long:
        chat.fill("boat leaves")
    chat.ask("Fox", channel="boat leaves")


def starter_of_a_long_thread(chat):
    thread_starter(chat, is_long=True)


def first_post_in_a_forum(chat):
    forum = chat.add_channel("help", type=15)
    post = chat.add_channel("boat leaves", type=11, parent_id=forum["id"])
    chat.say("Heron", LONG, "boat leaves")["id"] = post["id"]
    chat.fill("boat leaves")
    chat.ask("Fox", channel="boat leaves")


WAYS = [
    forwarded,
    replied_to,
    replied_to_by_a_member,
    embedded,
    reply_to_a_command,
    sticker,
    thread_starter,
    starter_of_a_long_thread,
    first_post_in_a_forum,
]


@pytest.mark.parametrize("way", WAYS)
def test_the_model_reads_it_to_its_end(chat, way):
    way(chat)
    assert "boat leaves at nine" in chat.model.prompt()


@pytest.mark.parametrize("way", WAYS)
def test_the_model_reads_none_of_it_when_its_writer_is_on_full_privacy(chat, way):
    chat.command("Heron", "personal privacy", level="full")
    way(chat)
    assert "boat" not in chat.model.prompt()
    assert "ferry" not in chat.model.prompt()


def test_a_forward_does_not_bring_in_a_blocked_account(chat, server):
    Block.objects.create(server=server, fingerprint=block_fingerprint(chat.id_of("Heron")))
    forwarded(chat)
    assert "ferry" not in chat.model.prompt()


def test_a_forward_from_where_the_bot_cannot_look_is_read_as_the_forwarders(chat):
    chat.forward("Otter", chat.say("Otter", "Gates open at six", "staff"))
    chat.ask("Fox")
    assert chat.lines()[0] == ("Otter", "[forwarded: Gates open at six]")


def test_a_forward_is_left_unread_while_discord_cannot_say_whose_it_is(chat):
    source = chat.say("Heron", "Gates open at six", "levels")
    chat.wiretap.refuse("GET", f"/messages/{source['id']}", 400)
    chat.forward("Fox", source)
    chat.ask("Fox")
    assert "Gates" not in chat.model.prompt()


def test_roles_channels_emoji_and_times_are_read_by_name(chat):
    levels, regular = chat.channel("levels"), role_id(chat.guild, "Regular")
    chat.ask("Fox", f"may <@&{regular}> post <:wave:12> in <#{levels}> at <t:86400:R>? <#{'9' * 19}>")
    assert chat.lines() == [
        ("Fox", "@Tomori may @Regular post :wave: in #levels at 1970-01-02 00:00 UTC? #unknown-channel")
    ]


def test_a_private_channel_is_named_only_to_those_who_can_see_it(chat):
    mods, logs = chat.add_private_channel("mods", "Heron"), chat.add_private_channel("mod-logs", "Heron")
    thread = chat.add_channel("appeal", type=12, parent_id=chat.channel("general"))
    text = f"<#{mods['id']}> <#{logs['id']}> <#{thread['id']}> <#{chat.channel('staff')}>"
    chat.ask("Heron", text)
    assert chat.lines() == [("Heron", "@Tomori" + " #unknown-channel" * 4)]
    chat.ask("Heron", text, "mods")
    assert chat.lines() == [("Heron", "@Tomori #mods #mod-logs" + " #unknown-channel" * 2)]


def test_a_channel_of_long_messages_makes_a_bounded_prompt(chat):
    for _ in range(HISTORY_LENGTH):
        chat.say("Heron", LONG)
    chat.say("Fox", f"{BOT} hello")
    chat.settle()
    assert len(chat.model.prompt()) < 30_000
    assert chat.lines()[-2] == ("Heron", LONG)
