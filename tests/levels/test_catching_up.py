from datetime import timedelta

import pytest
from django.utils import timezone
from nextcord.utils import time_snowflake

from graphs.levels.catching_up import run_catch_up
from graphs.levels.jobs import resume_catch_ups
from graphs.levels.models import CatchUp
from tests.support.graphs import graph, save
from tests.support.waiting import until
from tomori.discord.models import Shard
from tomori.discord.restores import forget_when_heard


@pytest.fixture
def away(levels, discord, bot, start_bot):
    """`away(minutes, (person, minutes ago), …)` stops the bot for that long, with those messages meanwhile."""

    def stop_and_start(minutes, *said):
        bot.stop()
        Shard.objects.update(heard_at=timezone.now() - timedelta(minutes=minutes))
        for number, (person, ago) in enumerate(said):
            at = timezone.now() - timedelta(minutes=ago)
            discord.say(person).update(id=str(time_snowflake(at) + number), timestamp=at.isoformat())
        start_bot()
        return CatchUp.objects.first()

    return stop_and_start


@pytest.mark.parametrize("gap", ["restart", "lost session", "unavailable server"])
def test_what_was_said_meanwhile_earns_once_and_is_rewarded(workers, levels, api, discord, bot, start_bot, gap):
    save(api, levels.server, graph(("level_reached", {"level": 1}), ("give_role", {"role": "Veteran"})))
    levels.configure(no_xp_roles=[levels.role("Regular")])
    discord.say("Wren")
    discord.settle()
    if gap == "restart":
        until(Shard.objects.exclude(heard_at=None).exists)
        bot.stop()
    with discord.world.lock:
        watchers = discord.world.watchers
        if gap == "lost session":
            discord.sandbox.gateway.lose_sessions()
        elif gap == "unavailable server":
            discord.world.emit("GUILD_DELETE", {"id": levels.guild["id"], "unavailable": True})
            discord.world.watchers = []
        for person in ("Wren", "Fox", "Moth", "Tomori") * 30:
            discord.say(person)
        discord.say("Fox", channel="wordle")
        discord.world.watchers = watchers
        if gap == "unavailable server":
            discord.world.add_guild(levels.guild)
    if gap == "restart":
        start_bot()
    until(lambda: discord.has_role("Fox", "Veteran"))
    assert levels.everyone() == {int(levels.id("Wren")): 310, int(levels.id("Fox")): 310}
    assert not CatchUp.objects.exists()


def test_only_the_outages_last_hour_counts_and_the_cooldown_holds_around_new_messages(levels, discord, away):
    levels.configure(cooldown_seconds=600)
    planned = away(90, *((person, ago) for ago in (100, 70, 45, 40, 30, 5) for person in ("Wren", "Fox")))
    discord.say("Fox")
    discord.settle()
    run_catch_up(planned)
    # Fox's message of 5 minutes ago is too close to the one that has just earned.
    assert (levels.xp("Wren"), levels.xp("Fox")) == (30, 30)
    discord.say("Wren")
    discord.say("Fox")
    discord.settle()
    assert (levels.xp("Wren"), levels.xp("Fox")) == (30, 30)


def test_a_catch_up_that_discord_did_not_answer_is_tried_again(levels, discord, away, request):
    planned = away(10, ("Wren", 20), ("Wren", 5))
    discord.wiretap.refuse("GET", "/messages", 503)
    run_catch_up(planned)
    assert levels.xp("Wren") == 0
    discord.wiretap.interceptors.clear()
    CatchUp.objects.update(lease_until=timezone.now(), until=timezone.now() - timedelta(minutes=1))
    request.getfixturevalue("workers")
    resume_catch_ups()
    until(lambda: not CatchUp.objects.exists())
    assert levels.xp("Wren") == 10


def test_nothing_is_caught_up_after_a_restore(levels, discord, bot, start_bot):
    until(Shard.objects.exclude(heard_at=None).exists)
    bot.stop()
    discord.say("Wren")
    forget_when_heard()
    start_bot()
    assert not CatchUp.objects.exists()
