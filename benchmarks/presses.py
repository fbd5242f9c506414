"""500 members press one giveaway button within ten seconds: `tomori serve` on SQLite, with Discord's real rate limits.

The time is from the sandbox's sending an interaction until it has the bot's first answer. Exits with 1 if a press is
answered late, or is not counted once.
"""

import json
import os
import sqlite3
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles

import django
from aiohttp import web

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.support.discord import Discord  # noqa: E402
from tests.support.processes import Installation, call  # noqa: E402
from tests.support.waiting import until  # noqa: E402
from tomori.sandbox import component_use, people  # noqa: E402
from tomori.sandbox.sample import add_sample_server  # noqa: E402
from tomori.sandbox.server import Sandbox  # noqa: E402
from tomori.sandbox.world import World, user  # noqa: E402

MEMBERS, SECONDS = 500, 10


class TimedSandbox(Sandbox):
    """Notes when each interaction is first answered."""

    def __init__(self, world):
        super().__init__(world, middlewares=[self.note])
        self.answered_at = {}

    @web.middleware
    async def note(self, request, handler):
        if request.path.endswith("/callback"):
            self.answered_at.setdefault(request.match_info["id"], time.monotonic())
        return await handler(request)


def install_giveaway(api, server_id):
    command = api(
        "POST",
        f"servers/{server_id}/commands/",
        {"name": "giveaway", "description": "A giveaway", "mode": "graph", "reply": "Hi"},
    )
    graph = f"graphs/{command['graph']}/"
    starter = next(each for each in api("GET", f"{graph}library/")["starters"] if each["label"] == "Giveaway")
    api("PATCH", f"servers/{server_id}/commands/{command['id']}/", {"options": starter["options"]})
    api("PUT", graph, {"version": 1, "graph": starter["graph"]})
    until(lambda: api("GET", f"servers/{server_id}/commands/registration/")["state"] == "live", 30)


def press_in_turn(sandbox, message, members, seconds):
    use, start, presses = (
        component_use.use_of(message["components"][0]["components"][0]["custom_id"], None),
        time.monotonic(),
        [],
    )
    for number, member in enumerate(members):
        time.sleep(max(0, start + number * seconds / len(members) - time.monotonic()))
        with sandbox.world.lock:
            presses.append(sandbox.interactions.use(member, message, use))
    until(lambda: all(each.message for each in presses), 60)
    return [(sandbox.answered_at[each.payload["id"]] - each.started) * 1000 for each in presses]


def main():
    world, faults = World(), 0
    guild, members = add_sample_server(world, "Giveaways"), [str(10**17 + number) for number in range(MEMBERS)]
    for each in members:
        people.join(world, guild["id"], user(each, f"Member {each[-3:]}"))
    with ExitStack() as stack:
        installation = Installation(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.callback(lambda: [process.kill() for process in installation.processes])
        sandbox = stack.enter_context(TimedSandbox(world))
        installation.env |= {"DISCORD_TOKEN": world.token, "DISCORD_API_URL": sandbox.api_url}
        token, process = installation.bootstrap(server=guild["id"]), installation.serve()
        database, discord = (
            sqlite3.connect(installation.folder / "data" / "tomori.sqlite3"),
            Discord(sandbox, guild, None),
        )
        until(lambda: database.execute("SELECT count(*) FROM servers_servermember").fetchone()[0] > MEMBERS, 60)
        install_giveaway(
            lambda method, path, body=None: call(method, f"{process.url}/api/v1/{path}", body, token)[1], guild["id"]
        )
        for seconds, pace in ((SECONDS, f"within {SECONDS} s"), (0, "in one instant")):
            message = discord.command("Heron", "giveaway", prize="a hat", lasts="1d")
            delays = press_in_turn(sandbox, message, members, seconds)
            until(lambda message=message: discord.current(message)["content"] == f"Entries: {MEMBERS}", 60)
            entrants = json.loads(
                database.execute("SELECT value FROM graphs_storedvalue ORDER BY id DESC").fetchone()[0]
            )
            late = sum(each > 3000 for each in delays)
            faults += late + (sorted(entrants) != members)
            print(
                f"{MEMBERS} presses {pace}: median {median(delays):.0f} ms, p95 {quantiles(delays, n=20)[-1]:.0f} ms,"
            )
            print(
                f"  slowest {max(delays):.0f} ms; {late} late; {len(entrants)} entries of {len(set(entrants))} members"
            )
    print(f"The goal within {SECONDS} s is a median under 50 ms, and none over 3,000.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
