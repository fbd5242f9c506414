"""The bot stays connected, on every shard."""

import asyncio
import gc
from functools import partial

import nextcord
import pytest

from tests.support.discord import Discord
from tests.support.people import mirror, person_id, role_id
from tests.support.waiting import until
from tomori.discord import outbox
from tomori.discord.gateway import Socket
from tomori.discord.models import BotStatus
from tomori.sandbox import people
from tomori.sandbox.gateway import MEMBER_LISTS
from tomori.sandbox.sample import FIRST_ID, add_sample_server
from tomori.sandbox.world import user
from tomori.servers.models import Server


def state():
    return BotStatus.current().state


@pytest.mark.parametrize("fault", ["refuses", "silent", "closes"])
def test_a_dead_resume_address_loses_no_message(discord, levels, fault):
    discord.sandbox.faults.dead_resume_address = fault
    discord.sandbox.gateway.drop()
    discord.say("Fox")
    until(lambda: levels.xp("Fox") == 10, 15)
    until(lambda: state() == "connected")


def test_a_connection_that_falls_silent_is_resumed(start_bot, server, sandbox, guild, wiretap, levels, monkeypatch):
    monkeypatch.setattr(nextcord, "Client", partial(nextcord.Client, heartbeat_timeout=1.5))
    start_bot()
    first = sandbox.gateway.sessions[0].socket
    until(lambda: sandbox.gateway.sessions[0].socket not in (None, first))
    Discord(sandbox, guild, wiretap).say("Fox")
    until(lambda: levels.xp("Fox") == 10)
    assert sandbox.gateway.identifies_left == 999


def test_after_a_lost_session_and_a_dead_address_the_mirror_catches_up(discord, server):
    discord.sandbox.faults.dead_resume_address = "refuses"
    with discord.world.lock:
        discord.sandbox.gateway.lose_sessions()
        people.leave(discord.world, discord.guild["id"], person_id(discord.guild, "Moth"))
        people.join(discord.world, discord.guild["id"], user("555000000000000001", "Newt"))
    until(lambda: list(server.members.filter(name__in=["Moth", "Newt"]).values_list("name")) == [("Newt",)], 15)
    assert discord.sandbox.gateway.identifies_left == 998


def test_an_outage_is_shown_and_loses_nothing(discord, server, levels):
    discord.sandbox.faults.outage = True
    discord.sandbox.gateway.drop()
    discord.say("Fox")
    outbox.add_role("role", server, int(levels.id("Wren")), int(role_id(discord.guild, "Veteran")), reason="")
    until(lambda: state() == "unreachable" and discord.wiretap.sent("PUT", "/roles/"))
    discord.sandbox.faults.outage = False
    discord.settle()
    assert (levels.xp("Fox"), discord.has_role("Wren", "Veteran")) == (10, True)
    until(lambda: state() == "connected")
    assert discord.sandbox.gateway.identifies_left == 999


def test_a_bot_that_starts_during_an_outage_connects_after_it(start_bot, sandbox):
    sandbox.faults.outage = True
    start_bot()
    assert state() == "unreachable"
    sandbox.faults.outage = False
    until(lambda: state() == "connected")


def test_a_bot_with_no_identifies_left_does_not_risk_its_token(start_bot, sandbox):
    sandbox.gateway.identifies_left = 0
    start_bot()
    assert (state(), sandbox.gateway.identifies_left) == ("unreachable", 0)


def test_built_in_commands_are_registered_after_a_passing_error(start_bot, wiretap, world):
    wiretap.refuse("PUT", "/commands", 503, times=1)
    start_bot()
    until(lambda: world.state["commands"].get("global"))


def test_a_rate_limited_request_for_members_is_made_again(start_bot, sandbox, guild):
    list_members = sandbox.gateway.list_members

    def asked_just_before(session, guild_id):
        sandbox.gateway.list_members = list_members
        sandbox.limits.window("members", guild_id, MEMBER_LISTS).take()
        list_members(session, guild_id)

    sandbox.gateway.list_members = asked_just_before
    start_bot()
    until(lambda: Server.objects.get().members.count() == len(guild["members"]))
    assert sandbox.limits.refused == {"members": 1}


def test_a_request_for_members_that_a_dropped_socket_lost_is_made_again(start_bot, sandbox, guild):
    list_members = sandbox.gateway.list_members

    def lose(_session, _guild_id):
        sandbox.gateway.list_members = list_members
        sandbox.gateway.drop()

    sandbox.gateway.list_members = lose
    start_bot()
    until(lambda: Server.objects.get().members.count() == len(guild["members"]))


@pytest.mark.parametrize("at_once", [1, 2])
def test_two_shards_serve_their_own_servers_and_resume_apart(start_bot, sandbox, server, world, guild, team, at_once):
    other_guild = add_sample_server(world, "Far Hall", server_id=FIRST_ID + (1 << 22))
    other = mirror(world, other_guild, team)
    other.members.all().delete()
    gateway = sandbox.gateway
    gateway.shards, gateway.max_concurrency, sandbox.limits.time_scale = 2, at_once, 1
    start_bot()
    assert (state(), Server.objects.filter(has_bot=True).count()) == ("connected", 2)
    until(lambda: other.members.count() == len(other_guild["members"]))
    for each in (guild, other_guild):
        gateway.drop(shard=(int(each["id"]) >> 22) % 2)
        discord = Discord(sandbox, each, None)
        discord.settle()
        assert discord.command("Otter", "dashboard")["content"]
    assert discord.command("Otter", "help", "dm")
    assert (gateway.identifies_left, sandbox.limits.refused["identify"]) == (998, 0)


@pytest.mark.parametrize("asked", [False, True])
def test_a_heartbeat_that_is_answered_at_once_is_not_taken_for_a_late_one(discord, caplog, asked):
    [socket] = [each for each in gc.get_objects() if type(each) is Socket and each.open]
    beats = socket._keep_alive
    discord.settle()
    # As after an idle interval. The heartbeat's thread has not yet noted the new one when its answer arrives.
    beats._last_send -= 41
    answered_at = beats._last_ack
    if asked:
        discord.sandbox.gateway.sessions[0].socket.send('{"op": 1, "d": null, "s": null, "t": null}')
    else:
        asyncio.run_coroutine_threadsafe(socket.send_heartbeat(beats.get_payload()), socket.loop)
    until(lambda: beats._last_ack > answered_at)
    discord.settle()
    assert "Can't keep up" not in caplog.text
