"""Discord misbehaves, on the gateway and over REST."""

import time

import pytest

from tests.support.discord import Discord
from tests.support.graphs import graph, save
from tests.support.waiting import until
from tomori.discord import outbox
from tomori.discord.messages import message_body
from tomori.discord.models import OutboxItem
from tomori.sandbox.sample import add_sample_server
from tomori.servers.claims import give_server
from tomori.servers.models import Server

CHEER = graph(("level_reached", {"level": 1}), ("send_message", {"channel": "#levels", "text": "{member}!"}))


@pytest.fixture
def rewarding(api, server, discord):
    save(api, server, CHEER)
    api.patch(f"servers/{server.pk}/levels/", {"enabled": True, "xp_min": 100, "xp_max": 100, "cooldown_seconds": 0})


def test_what_was_said_while_the_gateway_was_down_pays_once_after_a_resume_that_replays(rewarding, discord, server):
    gateway = discord.sandbox.gateway
    discord.say("Fox")
    discord.settle()
    resume = gateway.resume
    gateway.resume = lambda socket, session_id, last_seen: resume(socket, session_id, 1)
    gateway.drop()
    discord.say("Wren")
    discord.settle()
    assert list(server.xp.values_list("xp", flat=True)) == [100, 100]
    assert len(discord.bot_messages("levels")) == 2


def test_a_server_that_is_briefly_unavailable_loses_nothing(rewarding, discord, server, api):
    discord.say("Fox")
    discord.settle()
    before = api.get(f"servers/{server.pk}/").json(), server.members.count()
    with discord.world.lock:
        discord.world.emit("GUILD_DELETE", {"id": discord.guild["id"], "unavailable": True})
    discord.settle()
    assert (api.get(f"servers/{server.pk}/").json(), server.members.count()) == before
    with discord.world.lock:
        discord.world.emit("GUILD_CREATE", discord.world.guild_payload(discord.guild))
    discord.say("Wren")
    discord.settle()
    assert list(server.xp.values_list("xp", flat=True)) == [100, 100]
    assert len(discord.bot_messages("levels")) == 2


def test_a_rate_limit_is_waited_out(rewarding, discord):
    asked_at = []
    discord.wiretap.interceptors.append(lambda request: asked_at.append(time.monotonic()))
    body = {"message": "You are being rate limited.", "retry_after": 1.0, "global": False}
    limits = {"Limit": "5", "Remaining": "0", "Reset-After": "1.0", "Reset": str(time.time() + 1), "Bucket": "b"}
    headers = {"Retry-After": "1", "X-RateLimit-Scope": "user"} | {f"X-RateLimit-{k}": v for k, v in limits.items()}
    discord.wiretap.refuse("POST", "/messages", 429, body, times=1, headers=headers)
    discord.say("Fox")
    discord.settle()
    assert len(discord.bot_messages("levels")) == 1
    assert asked_at[-1] - asked_at[-2] >= 0.95


@pytest.mark.parametrize("status", [500, 503])
def test_a_server_error_is_tried_again_with_the_same_nonce(rewarding, discord, status):
    discord.wiretap.refuse("POST", "/messages", status, times=1)
    discord.say("Fox")
    discord.settle()
    first, second = discord.wiretap.sent("POST", "/messages")
    assert first.body == second.body
    assert len(discord.bot_messages("levels")) == 1


def test_a_403_is_not_tried_again(rewarding, discord):
    discord.wiretap.refuse("POST", "/messages", 403, {"message": "Missing Permissions", "code": 50013})
    discord.say("Fox")
    discord.settle()
    assert len(discord.wiretap.sent("POST", "/messages")) == 1
    assert OutboxItem.objects.get(kind="send_message").error_code == 50013


def test_a_flooded_and_failing_server_does_not_hold_up_another(rewarding, discord, team, world):
    flooded = Discord(discord.sandbox, add_sample_server(world, "Flooded"), discord.wiretap)
    # The running bot mirrors it. A second writer of the same members can deadlock with it.
    flooded.settle()
    channel, server = flooded.channel("general"), Server.objects.get(pk=flooded.guild["id"])
    give_server(server, team)
    discord.wiretap.refuse("POST", f"/channels/{channel}/", 503)
    for number in range(200):
        outbox.send_message(f"flood:{number}", server, int(channel), message_body("Flood"))
    until(lambda: discord.wiretap.sent("POST", f"/channels/{channel}/"))
    discord.say("Fox")
    until(lambda: discord.bot_messages("levels"))
    assert server.outbox.filter(kind="send_message", settled_at=None).count() == 200
