"""One server floods `tomori serve` on SQLite, while another team's server uses a command, a trigger and a save.

The sandbox keeps Discord's real rate limits. Exits with 1 if a neighbour's command takes a second or more.
"""

import os
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.support.discord import Discord  # noqa: E402
from tests.support.people import person_id  # noqa: E402
from tests.support.processes import Installation, call  # noqa: E402
from tests.support.waiting import until  # noqa: E402
from tomori.sandbox import people  # noqa: E402
from tomori.sandbox.sample import add_sample_server, channel  # noqa: E402
from tomori.sandbox.server import Sandbox  # noqa: E402
from tomori.sandbox.world import World, user  # noqa: E402

SECONDS_EACH = 12
GRANT = ("grant_xp", {"amount": 10_000})
POST = ("send_message", {"channel": "levels", "text": "{name} {level}"})


def chain(*cards):
    return {
        "kind": "reward",
        "cards": [{"id": f"c{n}", "type": name, "fields": fields} for n, (name, fields) in enumerate(cards, 1)],
        "links": [{"from": f"c{n}", "to": f"c{n + 1}"} for n in range(1, len(cards))],
    }


class Team:
    def __init__(self, installation, sandbox, name):
        self.discord = Discord(sandbox, add_sample_server(sandbox.world, name), None)
        self.server_id = self.discord.guild["id"]
        self.token = installation.bootstrap(name, name, self.server_id)

    def api(self, method, path, body=None):
        status, answer = call(method, f"{self.url}/api/v1/servers/{self.server_id}/{path}", body, self.token)
        assert status < 300, (status, answer)
        return answer

    def save(self, graph):
        self.api("PUT", "reward-graph/", {"version": self.api("GET", "reward-graph/")["version"], "graph": graph})


def runaway(team):
    team.save(chain(("level_up", {}), GRANT))
    team.discord.say("Fox")


def jump(team):
    team.save(chain(("level_up", {}), POST))
    team.discord.command("Otter", "xp set", member=person_id(team.discord.guild, "Wren"), level=1000)


def raid(team):
    team.save(chain(("member_joined", {}), *[("grant_xp", {"amount": 1})] * 40))
    with team.discord.world.lock:
        for number in range(100):
            people.join(team.discord.world, team.server_id, user(str(7 * 10**17 + number), f"Raider {number}"))


def largest_graph(team):
    team.save(chain(("message_matches", {"text": "go"}), *[("grant_xp", {"amount": 1})] * 499))
    for _ in range(10):
        team.discord.say("Heron", "go")


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def reward(discord):
    held = discord.has_role("Wren", "Veteran")
    discord.say("Wren", "take" if held else "give")
    until(lambda: discord.has_role("Wren", "Veteran") != held, 120)


def measure(neighbour, database):
    """Once a second, since Discord allows ten changes of role in ten seconds."""
    times, deadline = {"command": [], "role": [], "save": []}, time.monotonic() + SECONDS_EACH
    while time.monotonic() < deadline:
        started = time.monotonic()
        times["command"].append(seconds(lambda: neighbour.discord.command("Fox", "hello")))
        times["role"].append(seconds(lambda: reward(neighbour.discord)))
        times["save"].append(seconds(lambda: neighbour.api("PATCH", "levels/", {"xp_min": 10})))
        time.sleep(max(0, started + 1.1 - time.monotonic()))
    until(lambda: not database.execute("SELECT count(*) FROM graphs_backlog").fetchone()[0], 300)
    return times


def twenty_channels(team):
    """Seconds until each has its message, while another channel is at its limit."""
    discord, world = team.discord, team.discord.world
    rooms = [channel(team.server_id, world.new_id(), f"room-{number}") for number in range(20)]
    with world.lock:
        for room in rooms:
            discord.guild["channels"][room["id"]] = room
            world.emit("CHANNEL_CREATE", room)
    until(lambda: len(team.api("GET", "")["channels"]) > len(rooms) + 4)
    names = ["general"] * 10 + [room["name"] for room in rooms]
    team.save(
        chain(
            ("message_matches", {"text": "all"}), *(("send_message", {"channel": each, "text": "Hi"}) for each in names)
        )
    )
    return seconds(lambda: (discord.say("Fox", "all"), until(lambda: all(map(discord.bot_messages, names)))))


def reconnecting(team, sandbox):
    """Seconds until a message that was written as the socket closed is rewarded."""
    sandbox.faults.dead_resume_address = "silent"
    sandbox.gateway.drop()
    return seconds(lambda: reward(team.discord))


def main():
    with tempfile.TemporaryDirectory() as folder, Sandbox(World()) as sandbox:
        installation = Installation(Path(folder))
        installation.env |= {"DISCORD_TOKEN": sandbox.world.token, "DISCORD_API_URL": sandbox.api_url}
        loud, neighbour = Team(installation, sandbox, "loud"), Team(installation, sandbox, "neighbour")
        with closing(installation):
            Team.url = installation.serve().url
            until(lambda: all(team.api("GET", "members/?q=Otter") for team in (loud, neighbour)))
            linear = {"curve_coefficients": ["0", "1000"], "xp_min": 1000, "xp_max": 1000}
            loud.api("PATCH", "levels/", {"enabled": True, **linear})
            neighbour.api("POST", "commands/", {"name": "hello", "description": "Hi", "reply": "Hi", "mode": "graph"})
            cards = [("message_matches", {"text": "give"}), ("give_role", {"role": "Veteran"})]
            graph = chain(*cards, ("message_matches", {"text": "take"}), ("remove_role", {"role": "Veteran"}))
            neighbour.save(graph | {"links": graph["links"][::2]})
            until(lambda: neighbour.api("GET", "commands/registration/")["state"] == "live")
            database, slowest = sqlite3.connect(Path(folder, "data", "tomori.sqlite3")), 0
            for flood in (None, runaway, jump, raid, largest_graph):
                if flood:
                    flood(loud)
                times = measure(neighbour, database)
                slowest = max(slowest, *times["command"])
                told = (
                    f"{name} {median(each) * 1000:.0f} ms (most {max(each) * 1000:.0f})" for name, each in times.items()
                )
                print(f"{flood.__name__ if flood else 'quiet'}: {', '.join(told)}", flush=True)
            print(f"twenty channels beside a full one: {twenty_channels(loud):.2f} s")
            print(f"back after a silent resume address: {reconnecting(neighbour, sandbox):.1f} s")
    return int(slowest >= 1)


if __name__ == "__main__":
    sys.exit(main())
