"""The sandbox keeps Discord's limits, and the bot stays inside them."""

import pytest

from tests.support.people import person_id, role_id
from tests.support.waiting import until
from tomori.discord import outbox, rest
from tomori.discord.messages import message_body
from tomori.discord.models import OutboxItem
from tomori.sandbox import sample
from tomori.sandbox.messages import history


@pytest.fixture
def post(server, discord):
    def post(channel, count=1):
        for _ in range(count):
            outbox.send_message(discord.world.new_id(), server, int(channel), message_body("Hello"))

    return post


def add_channels(discord, count):
    ids = [discord.world.new_id() for _ in range(count)]
    with discord.world.lock:
        discord.guild["channels"] |= {each: sample.channel(discord.guild["id"], each, f"room-{each}") for each in ids}
    return ids


def test_a_full_channel_holds_up_no_other_channel_and_no_role(discord, server, post):
    # So long that nothing which waits for this channel's limit could arrive during the test.
    discord.sandbox.limits.time_scale = 1000
    full, *others = add_channels(discord, 21)
    post(full, 8)
    until(lambda: len(history(discord.world, full)) == 5)
    for channel in others:
        post(channel)
    wren, veteran = person_id(discord.guild, "Wren"), role_id(discord.guild, "Veteran")
    outbox.add_role("role", server, int(wren), int(veteran), reason="")
    until(lambda: all(history(discord.world, channel) for channel in others) and discord.has_role("Wren", "Veteran"))
    assert len(history(discord.world, full)) == 5
    assert not discord.sandbox.limits.refused


def test_a_burst_keeps_to_each_channels_limit_and_the_global_one(discord, post):
    channels = add_channels(discord, 10)
    for channel in channels:
        post(channel, 12)
    discord.settle()
    assert [len(history(discord.world, channel)) for channel in channels] == [12] * 10
    assert discord.sandbox.limits.refused["user"] == 0
    # A pause of the sandbox's own thread can bunch requests that left evenly.
    assert discord.sandbox.limits.refused["global"] <= len(channels)


@pytest.mark.parametrize("scope", ["shared", "global"])
def test_a_limit_that_others_used_up_is_waited_out_after_one_refusal(discord, post, scope):
    limits, channel = discord.sandbox.limits, discord.channel("general")

    def exhaust(_request):
        discord.wiretap.interceptors.clear()
        limits.exhaust_shared(channel, 0.6) if scope == "shared" else limits.exhaust_global(0.6)

    discord.wiretap.interceptors.append(exhaust)
    post(channel)
    discord.settle()
    assert len(discord.bot_messages()) == 1
    assert limits.refused == {scope: 1}


def test_a_long_shared_limit_leaves_the_message_waiting_however_often_it_was_tried(discord, server):
    channel = discord.channel("general")
    discord.sandbox.limits.exhaust_shared(channel, 1000)
    payload = {"channel": channel, "body": message_body("Hello")}
    OutboxItem.objects.create(key="k", kind="send_message", server=server, payload=payload, lane="a", attempts=50)
    effect = until(lambda: OutboxItem.objects.filter(key="k").exclude(error="").first())
    assert (effect.state, effect.first_tried_at) == ("pending", None)


def test_a_command_is_answered_while_the_global_limit_is_used_up(discord, post):
    discord.sandbox.limits.exhaust_global(1000)
    post(discord.channel("general"))
    until(lambda: discord.sandbox.limits.refused["global"])
    assert discord.command("Fox", "dashboard")["content"]


def test_reading_history_is_tried_again_after_a_bad_gateway(discord):
    discord.say("Fox", "Still here")
    discord.wiretap.refuse("GET", "/messages", 502, times=1)
    assert [each.content for each in rest.recent_messages(int(discord.channel("general")))] == ["Still here"]
