"""The bot's clock is ours, so that minutes pass at once. Events still come through the gateway."""

import time
from dataclasses import dataclass

import pytest

from graphs.levels import voice
from tests.support.graphs import graph, save
from tests.support.waiting import until
from tomori.discord import gateway, inbox
from tomori.discord import voice as voice_states
from tomori.discord.events import InVoice, TimeInVoice
from tomori.sandbox import people


@dataclass
class Clock:
    seconds: int

    def __call__(self):
        return self.seconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock(int(time.time()))
    for module in (inbox, voice_states):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr(gateway, "COUNT_VOICE_SECONDS", 0)
    monkeypatch.setattr(voice, "_unpaid_ms", {})
    return clock


@pytest.fixture
def after(levels, discord, clock):
    """`after(seconds)` gives the XP of Wren and of Fox. Each minute earns 1."""
    levels.configure(voice_enabled=True, voice_xp=1)

    def settle():
        """Time is counted after an event has been read, so a second one waits for that."""
        discord.settle()
        discord.settle()

    def pass_time(seconds):
        settle()
        clock.seconds += seconds
        settle()
        return levels.xp("Wren"), levels.xp("Fox")

    return pass_time


def switch(discord, levels, person, **switches):
    with discord.world.lock:
        people.set_voice_switches(discord.world, levels.guild["id"], levels.id(person), **switches)


def test_whole_minutes_are_paid_by_each_rule(levels, discord, after):
    discord.voice("Wren", "lounge")
    discord.voice("Tomori", "lounge")
    assert after(120) == (0, 0)
    discord.voice("Fox", "lounge")
    assert (after(59), after(31)) == ((0, 0), (1, 1))
    switch(discord, levels, "Fox", self_mute=True)
    assert after(90) == (3, 1)
    levels.configure(voice_when_muted=True)
    assert after(30) == (3, 2)
    switch(discord, levels, "Fox", self_deaf=True)
    assert after(90) == (5, 2)
    levels.configure(voice_when_deafened=True, voice_when_muted=False, voice_when_alone=True)
    assert after(60) == (6, 3)
    discord.voice("Fox", None)
    assert after(60) == (7, 3)
    with discord.world.lock:
        people.set_afk_channel(discord.world, levels.guild["id"], levels.channel("lounge"))
    assert after(60) == (7, 3)
    levels.configure(voice_in_afk_channel=True, channel_multipliers={levels.channel("lounge"): 3})
    assert after(60) == (10, 3)
    for stop in ({"no_xp_channels": [levels.channel("lounge")]}, {"no_xp_channels": [], "voice_enabled": False}):
        levels.configure(**stop)
        assert after(60) == (10, 3)
    assert levels.xp("Tomori") == 0


def test_a_level_in_voice_is_rewarded_and_starts_no_cooldown(levels, api, discord, after):
    save(api, levels.server, graph(("level_reached", {"level": 1}), ("give_role", {"role": "Veteran"})))
    levels.configure(voice_xp=100, voice_when_alone=True, cooldown_seconds=600, announce="same_channel")
    discord.voice("Wren", "lounge")
    assert after(60) == (100, 0)
    discord.say("Wren")
    assert (after(0), discord.has_role("Wren", "Veteran"), len(discord.bot_messages("lounge"))) == ((110, 0), True, 1)


@pytest.mark.parametrize("gap", ["resume", "lost session", "restart"])
def test_time_in_which_the_bot_was_away_is_not_paid(levels, discord, bot, start_bot, after, clock, gap):
    levels.configure(voice_when_alone=True)
    discord.voice("Wren", "lounge")
    discord.voice("Fox", "lounge")
    assert after(60) == (1, 1)
    if gap == "restart":
        bot.stop()
    else:
        discord.sandbox.faults.outage = True
        (discord.sandbox.gateway.drop if gap == "resume" else discord.sandbox.gateway.lose_sessions)()
        until(lambda: bot.status["state"] != "connected")
    discord.voice("Fox", None)
    clock.seconds += 600
    discord.sandbox.faults.outage = False
    if gap == "restart":
        start_bot()
    else:
        until(lambda: bot.status["state"] == "connected")
    assert (after(0), after(60)) == ((1, 1), (2, 1))


def test_two_bots_that_count_the_same_time_pay_it_once(levels):
    levels.configure(voice_enabled=True, voice_xp=1, voice_when_alone=True)
    present = [InVoice(int(levels.id("Wren")), False, False, False)]
    for start, end in ((600, 720), (600, 720), (660, 780)):
        span = TimeInVoice(levels.server.pk, int(levels.channel("lounge")), False, present, start * 1000, end * 1000)
        voice.count_time_in_voice([span])
    assert levels.xp("Wren") == 3
