"""The review window's request, rehearsal included, at 50 and 500 cards: through the API, on SQLite.

An edit changes one card. The hard cases are a rebuild that moves every level, and a chain of conditions with more ways
through it than can be tried.
"""

import os
import time
from statistics import median

import django

SIZES = (50, 500)
ROUNDS = 15


def rewards(size):
    """A trigger, two conditions and two actions for each level, five cards in all."""
    from tests.support.graphs import graph

    cards, links = [], []
    for level in range(1, size // 5 + 1):
        first = len(cards) + 1
        cards += [
            ("level_reached", {"level": level}),
            ("is_booster", {}),
            ("time_in_server", {"at_least": "7d"}),
            ("give_role", {"role": "Veteran"}),
            ("send_message", {"channel": "levels", "text": "{member} is level {level}"}),
        ]
        ends = [(0, "next", 1), (1, "yes", 3), (1, "no", 2), (2, "yes", 3), (3, "next", 4)]
        links += [f"c{first + source} {port} c{first + target}" for source, port, target in ends]
    return graph(*cards, links=links)


def cases(size):
    """Each is the live graph, and the proposal's fields."""
    from tests.support.graphs import graph

    moved = rewards(size)
    for card in moved["cards"][::5]:
        card["fields"]["level"] += 500
    links = [f"c{number} {port} c{number + 1}" for number in range(2, size) for port in ("yes", "no")]
    chances = [("chance", {"percent": 50})] * (size - 2)
    chain = graph(("member_joined", {}), *chances, ("send_dm", {"text": "a"}), links=["c1 next c2", *links])
    return {
        "edit": (rewards(size), {"operations": [{"op": "set_fields", "card": "c3", "fields": {"at_least": "30d"}}]}),
        "rebuild": (rewards(size), {"whole_graph": moved}),
        "chain": (chain, {"operations": [{"op": "set_fields", "card": f"c{size}", "fields": {"text": "b"}}]}),
    }


def measure(api, server, live, proposed):
    from assistant.models import Proposal
    from graphs.runtime.versions import reward_graph_of
    from tests.support.graphs import save

    screen = save(api, server, live)
    message = server.team.conversations.create().messages.create(kind="answer")
    proposal = Proposal.objects.create(message=message, graph=reward_graph_of(server), **proposed)
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        review = api.post(f"proposals/{proposal.pk}/review/", {"graph": screen}).json()
        times.append(1000 * (time.perf_counter() - start))
    assert review["can_apply"], review["problems"]
    assert review["rehearsal"]["rows"]
    return median(times), review["rehearsal"]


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
    server = mirror(world, add_sample_server(world), create_team(name="Lantern", owner=owner, grants_any_role=True))
    for name in cases(SIZES[0]):
        found = [measure(Client(owner), server, *cases(size)[name]) for size in SIZES]
        for size, (took, rehearsal) in zip(SIZES, found, strict=True):
            capped = ", capped" if rehearsal["capped"] else ""
            print(f"{name}, {size} cards: {took:.0f} ms median, {rehearsal['events']} events{capped}")
        print(f"{name}: {found[1][0] / found[0][0]:.1f} times as long at {SIZES[1]} cards")


if __name__ == "__main__":
    main()
