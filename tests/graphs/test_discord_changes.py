"""A role or a channel goes away under a live graph, or Discord will not take a timed role back."""

import asyncio
import threading

import pytest

from graphs.models import TimedRole
from graphs.runtime import jobs
from tests.support.graphs import graph, save
from tests.support.people import person_id, role_id
from tests.support.waiting import until
from tomori.accounts.export_and_erasure import erase_account
from tomori.discord import http
from tomori.discord.models import OutboxItem

GG, WAIT = ("message_matches", {"text": "gg"}), ("wait", {"duration": "1h"})
FOR_AN_HOUR = ("give_role", {"role": "Veteran", "duration": "1h"})


@pytest.fixture
def play(api, server, discord):
    """Saves these cards after a trigger, and has Wren set it off."""

    def play(*cards):
        save(api, server, graph(GG, *cards))
        discord.say("Wren", "gg")
        discord.settle()

    return play


@pytest.fixture
def pass_time(later, discord):
    def pass_time(**length):
        later(**length)
        jobs.retry_refused_removals()
        jobs.forget_ended_timers()
        discord.settle()

    return pass_time


@pytest.fixture
def hanging(wiretap):
    """Discord takes no role away, and does not answer, until this is set."""
    over = threading.Event()

    async def hang(request):
        if request.method == "DELETE":
            while not over.is_set():
                await asyncio.sleep(0.02)

    wiretap.interceptors.append(hang)
    yield over
    over.set()


def run_log(api, server):
    return api.get(f"/servers/{server.pk}/runs/").text


def delete_role(discord, name):
    guild = discord.guild
    with discord.world.lock:
        deleted = guild["roles"].pop(role_id(guild, name))["id"]
        for member in guild["members"].values():
            member["roles"] = [each for each in member["roles"] if each != deleted]
        discord.world.emit("GUILD_ROLE_DELETE", {"guild_id": guild["id"], "role_id": deleted})
    discord.settle()


def move_role(discord, name, position):
    with discord.world.lock:
        role = discord.guild["roles"][role_id(discord.guild, name)]
        role["position"] = position
        discord.world.emit("GUILD_ROLE_UPDATE", {"guild_id": discord.guild["id"], "role": role})
    discord.settle()


def test_a_role_deleted_during_a_wait_is_not_announced_and_the_rest_still_runs(api, server, discord, play, pass_time):
    claim = ("send_message", {"channel": "levels", "text": "{name} is now Veteran"})
    play(WAIT, ("give_role", {"role": "Veteran"}), claim, ("give_role", {"role": "Newcomer"}))
    delete_role(discord, "Veteran")
    pass_time(hours=1)
    assert (discord.bot_messages("levels"), discord.has_role("Wren", "Newcomer")) == ([], True)
    page = run_log(api, server)
    assert ("@Veteran was deleted in Discord" in page, "The role no longer exists" in page) == (True, True)


def test_a_channel_deleted_during_a_wait_is_flagged_and_the_rest_still_runs(api, server, discord, play, pass_time):
    play(WAIT, ("send_message", {"channel": "levels", "text": "Hi"}), ("give_role", {"role": "Newcomer"}))
    with discord.world.lock:
        channel = discord.guild["channels"].pop(discord.channel("levels"))
        discord.world.emit("CHANNEL_DELETE", channel | {"guild_id": discord.guild["id"]})
    discord.settle()
    pass_time(hours=1)
    assert (discord.has_role("Wren", "Newcomer"), len(discord.wiretap.sent("POST", "/messages"))) == (True, 1)
    page = run_log(api, server)
    assert ("#levels was deleted in Discord" in page, "The channel no longer exists" in page) == (True, True)


def test_the_timer_of_a_deleted_role_is_dropped(discord, play, pass_time):
    play(FOR_AN_HOUR)
    delete_role(discord, "Veteran")
    pass_time(hours=1)
    pass_time(minutes=11)
    assert (TimedRole.objects.count(), len(discord.wiretap.sent("DELETE", "/roles/"))) == (0, 1)


def test_a_refused_removal_is_made_once_the_bot_can_manage_the_role(api, server, discord, play, pass_time):
    play(FOR_AN_HOUR)
    move_role(discord, "Veteran", 50)
    pass_time(hours=1)
    pass_time(days=1)
    assert (discord.has_role("Wren", "Veteran"), len(discord.wiretap.sent("DELETE", "/roles/"))) == (True, 1)
    assert "drag its role above this one" in run_log(api, server)
    move_role(discord, "Veteran", 1)
    pass_time(minutes=1)
    assert (discord.has_role("Wren", "Veteran"), "Failed" in run_log(api, server)) == (False, False)
    pass_time(minutes=11)
    assert not TimedRole.objects.exists()


@pytest.mark.parametrize(("duration", "stays"), [({}, True), ({"duration": "1h"}, False)])
def test_a_role_earned_again_after_a_refused_removal_has_its_new_time(discord, play, pass_time, duration, stays):
    play(FOR_AN_HOUR)
    move_role(discord, "Veteran", 50)
    pass_time(hours=1)
    pass_time(hours=1)
    move_role(discord, "Veteran", 1)
    play(("give_role", {"role": "Veteran", **duration}))
    pass_time(minutes=30)
    assert discord.has_role("Wren", "Veteran")
    pass_time(minutes=30)
    assert discord.has_role("Wren", "Veteran") == stays


def test_erasing_after_a_refused_removal_still_takes_the_role(discord, play, pass_time):
    play(FOR_AN_HOUR)
    discord.wiretap.refuse("DELETE", "/roles/", 403, {"message": "Missing Permissions", "code": 50013}, times=1)
    pass_time(hours=1)
    erase_account(int(person_id(discord.guild, "Wren")))
    until(lambda: not discord.has_role("Wren", "Veteran"))


@pytest.fixture
def short_timeout(monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 2)


def test_a_removal_that_gets_no_answer_is_sent_again(short_timeout, discord, play, later):
    play(FOR_AN_HOUR)
    delays = iter([3])

    async def hang_once(seen):
        if seen.method == "DELETE" and (seconds := next(delays, 0)):
            await asyncio.sleep(seconds)
            raise ConnectionResetError

    discord.wiretap.interceptors.append(hang_once)
    later(hours=1)
    discord.settle()
    assert (discord.has_role("Wren", "Veteran"), OutboxItem.objects.get(kind="remove_role").attempts) == (False, 2)


def test_a_role_earned_again_while_its_removal_hangs_is_kept_for_its_new_time(discord, play, later, hanging):
    play(FOR_AN_HOUR)
    later(hours=1)
    until(lambda: discord.wiretap.sent("DELETE", "/roles/"))
    later(minutes=11)
    jobs.forget_ended_timers()
    discord.say("Wren", "gg")
    until(TimedRole.objects.filter(ended=False).exists)
    hanging.set()
    discord.settle()
    assert discord.has_role("Wren", "Veteran")


def test_a_wait_of_seconds_is_not_shown_as_0_minutes(api, server, happen):
    save(api, server, graph(("level_up", {}), ("wait", {"duration": "50s"}), FOR_AN_HOUR))
    happen("level_up", level=1)
    assert "Goes on in less than a minute." in run_log(api, server)
