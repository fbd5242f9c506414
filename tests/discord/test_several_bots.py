"""Bots share the shards, each of which has one owner."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.discord import Discord
from tests.support.people import mirror, person_id, role_id
from tests.support.waiting import until
from tomori.discord import gateway, outbox
from tomori.discord.models import BotProcess, BotStatus, Shard
from tomori.discord.shard_leases import ShardLease, Share
from tomori.sandbox.sample import FIRST_ID, add_sample_server


@pytest.fixture(autouse=True)
def quick_renewals(monkeypatch):
    monkeypatch.setattr(gateway, "RENEW_SECONDS", 0.1)


def owners():
    return list(Shard.objects.order_by("number").values_list("owner__name", flat=True))


def test_a_second_bot_waits_as_a_standby_and_takes_over(discord, bot, start_bot, levels):
    standby = start_bot()
    assert (owners(), discord.sandbox.gateway.identifies_left) == ([bot.lease.name], 999)
    assert BotStatus.current().state == "connected"
    bot.stop()
    until(lambda: standby.status["state"] == "connected")
    discord.say("Fox")
    until(lambda: levels.xp("Fox") == 10)
    assert owners() == [standby.lease.name]


def test_two_bots_share_two_shards_and_each_delivers_for_its_own(start_bot, sandbox, server, world, guild, team):
    other_guild = add_sample_server(world, "Far Hall", server_id=FIRST_ID + (1 << 22))
    servers = {
        (each.pk >> 22) % 2: (each, its)
        for each, its in ((server, guild), (mirror(world, other_guild, team), other_guild))
    }
    sandbox.gateway.shards = sandbox.gateway.max_concurrency = 2
    first, second = start_bot(), start_bot()
    until(lambda: owners() == [first.lease.name, second.lease.name] and second.status["state"] == "connected", 30)
    for _server, its in servers.values():
        assert Discord(sandbox, its, None).command("Otter", "dashboard")["content"]

    # Shard 1 passes to a bot that is alive and sends nothing.
    second.stop()
    idle = ShardLease("idle", sandbox=False)
    until(lambda: 1 in idle.renew(2, [], 0).shards)
    effects = {
        number: outbox.add_role(
            f"role:{number}", each, int(person_id(its, "Wren")), int(role_id(its, "Veteran")), reason=""
        )
        for number, (each, its) in sorted(servers.items(), reverse=True)
    }
    until(lambda: Discord(sandbox, servers[0][1], None).has_role("Wren", "Veteran"))
    effects[1].refresh_from_db()
    assert effects[1].attempts == 0

    # Its lease runs out, as if it had been killed.
    BotProcess.objects.filter(name="idle").update(lease_until=timezone.now())
    until(lambda: Discord(sandbox, servers[1][1], None).has_role("Wren", "Veteran"))
    assert owners() == [first.lease.name] * 2


def test_a_shard_is_handed_over_only_once_it_is_disconnected(db):
    old, new = ShardLease("old", sandbox=False), ShardLease("new", sandbox=False)
    assert old.renew(4, [], 0).shards == {0, 1, 2, 3}
    assert new.renew(6, [], 0) == Share(4)
    assert old.renew(4, {0, 1, 2, 3}, 0).shards == {0, 1}
    assert new.renew(4, [], 0).shards == set()
    old.renew(4, {0, 1}, 0)
    assert new.renew(4, [], 0).shards == {2, 3}


def test_after_an_outage_of_the_database_no_bot_takes_anothers_shards(db):
    bots = [ShardLease(name, sandbox=False) for name in ("one", "two")]
    for each in bots * 2:
        each.renew(2, [], 0)
    BotProcess.objects.update(lease_until=timezone.now() - timedelta(minutes=1))
    assert [each.renew(2, {number}, 0).shards for number, each in enumerate(bots)] == [{0}, {1}]
