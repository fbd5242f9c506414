"""What 50 graphs add to a message that matches none, and how the rehearsal of a save grows with the server. On SQLite.

A message goes through the bot's inbox and every listener, without the gateway's own cost, which is the same for both.
"""

import itertools
import os
import random
import time
from statistics import median

import django

GRAPHS = 50
MESSAGES = 300
ROUNDS = 9
SIZES = (25_000, 100_000)
TEXT = "has anyone seen the patch notes for this week? I thought they were due yesterday"


def triggers():
    """Mostly words, as servers have them, with one of each other kind in five."""
    for number in itertools.count():
        yield "message_matches", {"text": f"!command{number}", "match": "start"}
        yield "message_matches", {"text": f"secret phrase {number}"}
        yield "message_matches", {"text": f"discord{number}.gg", "match": "anywhere"}
        yield "message_sent", {"channel": "wordle"}
        yield "level_reached", {"level": number + 1}


def message_costs(api, servers):
    """Microseconds a message, for a server with one graph and one with `GRAPHS`."""
    from django.utils import timezone

    from graphs.models import GraphRun
    from tests.support.graphs import Graphs, graph
    from tomori.discord.events import Message
    from tomori.discord.inbox import Inbox

    for server, count in zip(servers, (1, GRAPHS), strict=True):
        for number, trigger in zip(range(count), triggers(), strict=False):
            Graphs(api, server).add(f"Graph {number}", graph(trigger, ("send_dm", {"text": "Hi"})))
    inbox, ids = Inbox(sandbox=True), itertools.count(1_300_000_000_000_000_000)

    def cost(server, text=TEXT):
        author = {"id": str(server.members.get(name="Wren").account_id), "username": "wren"}
        place = {"guild_id": str(server.pk), "channel_id": str(server.channels.get(name="general").pk)}
        start = time.process_time()
        for _ in range(MESSAGES):
            payload = {"id": str(next(ids)), "author": author, "member": {"roles": []}, "content": text, **place}
            inbox.dispatch([Message.from_payload(payload, timezone.now())])
        return (time.process_time() - start) / MESSAGES * 1e6

    rounds = [[cost(server) for server in servers] for _ in range(ROUNDS + 1)][1:]
    assert not GraphRun.objects.exists()
    cost(servers[1], "!command0")
    assert GraphRun.objects.exists()
    return [median(each) for each in zip(*rounds, strict=True)], median(many / one for one, many in rounds)


def rehearsal_seconds(api, server, size):
    """One member in ten levelled up last week. The change moves each of three level roles."""
    from django.utils import timezone

    from graphs.levels.models import DailyXp, MemberXp
    from graphs.runtime.versions import reward_graph_of
    from tests.support.graphs import save
    from tests.support.levels import table
    from tomori.servers.models import ServerMember

    dice, now, roles = random.Random(size), timezone.now(), [each.pk for each in server.roles.all()]
    ids = range(10**17, 10**17 + size)
    ServerMember.objects.bulk_create(
        ServerMember(
            server=server, account_id=each, name=f"Member {each}", role_ids=dice.sample(roles, 3), joined_at=now
        )
        for each in ids
    )
    MemberXp.objects.bulk_create(
        MemberXp(server=server, account_id=each, xp=int(dice.expovariate(1 / 5000))) for each in ids
    )
    DailyXp.objects.bulk_create(
        DailyXp(server=server, day=now.date(), account_id=each, xp=50, level_ups=1) for each in ids[::10]
    )
    save(api, server, table(keep_highest=True))
    moved, times = table(rows={4: "Newcomer", 12: "Regular", 18: "Veteran"}, keep_highest=True), []
    for _ in range(3):
        start = time.perf_counter()
        found = api.post(f"graphs/{reward_graph_of(server).pk}/impact/", {"graph": moved}).json()
        times.append(time.perf_counter() - start)
    assert found["roles"]
    assert found["events"]["differing"]
    return median(times)


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.test.utils import setup_test_environment

    from tests.support.people import Client, mirror
    from tomori.installation.upgrading import upgrade
    from tomori.sandbox.sample import add_sample_server
    from tomori.sandbox.world import World
    from tomori.teams.models import User
    from tomori.teams.teams import create_team

    setup_test_environment()
    upgrade()
    owner, world = User.objects.create_user("owner"), World()
    api, team = Client(owner), create_team(name="Lantern", owner=owner, grants_any_role=True)
    servers = [mirror(world, add_sample_server(world), team) for _ in range(4)]
    (one, many), ratio = message_costs(api, servers[:2])
    print(f"A message that matches nothing: {one:.0f} µs with 1 graph, {many:.0f} µs with {GRAPHS}, ratio {ratio:.2f}")
    small, large = (rehearsal_seconds(api, *each) for each in zip(servers[2:], SIZES, strict=True))
    print(f"Rehearsal: {small:.2f} s at {SIZES[0]:,} members, {large:.2f} s at {SIZES[1]:,}, {large / small:.1f} times")


if __name__ == "__main__":
    main()
