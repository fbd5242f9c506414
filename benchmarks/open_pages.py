"""1,000 open websockets over 100 teams while 50 runs are at work, in scaled mode with two web processes.

Each run's first attempt is refused. The time is from the endpoint's sending it until a teammate's socket has it.
"""

import asyncio
import json
import statistics
import tempfile
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import aiohttp
import psutil

from tests.support.endpoint import Endpoint, proposes
from tests.support.processes import Installation, free_port
from tests.support.services import Postgres, Redis

TEAMS, TEAMMATES, RUNS = 100, 10, 50
REFUSED = proposes([{"op": "add_card", "ref": "a", "type": "no_such_card", "fields": {}}], "First attempt")

SEED = f"""
import json
from django.test import Client
from tomori.servers.models import Server
from tomori.teams.models import Membership, User
from tomori.teams.teams import create_team
from tomori.teams.tokens import create_token
teams = []
for number in range({TEAMS}):
    users = [User.objects.create_user(f"user-{{number}}-{{each}}") for each in range({TEAMMATES})]
    team = create_team(name=f"team-{{number}}", owner=users[0])
    Membership.objects.bulk_create(Membership(team=team, user=user) for user in users[1:])
    server = Server.objects.create(pk=10**17 + number, team=team, name="Server")
    sessions = []
    for user in users:
        (client := Client()).force_login(user)
        sessions.append(client.cookies["sessionid"].value)
    token = create_token(users[0], name="benchmark")
    teams.append(dict(slug=team.slug, server=str(server.pk), token=token, sessions=sessions))
print(json.dumps(teams))
"""


class Round:
    """The model holds every request, and answers one every `gap` seconds once all are waiting."""

    def __init__(self, endpoint: Endpoint, gap: float) -> None:
        self.gap, self.over = gap, threading.Event()
        self.gates: dict[str, threading.Event] = {}
        self.sent_at: dict[str, float] = {}
        self.delays: list[float] = []
        endpoint.otherwise = self.answer

    def answer(self, exchange: Any) -> None:
        slug = json.dumps(exchange.body).rpartition("asked-by-")[2].partition(";")[0]
        if slug in self.gates:
            self.over.wait(120)
            proposes()(exchange)
        else:
            self.gates.setdefault(slug, threading.Event()).wait(120)
            self.sent_at[slug] = time.perf_counter()
            REFUSED(exchange)

    async def listen(self, team: dict[str, Any], heard: Any) -> None:
        while (at := await heard.get()) < self.sent_at.get(team["slug"], float("inf")):
            pass
        self.delays.append(at - self.sent_at[team["slug"]])

    async def run(self, http: aiohttp.ClientSession, teams: list[dict[str, Any]], site: str) -> None:
        for team in teams:
            made = await http.post(f"{site}/api/v1/teams/{team['slug']}/conversations/", json={}, headers=auth(team))
            team["conversation"] = f"/api/v1/conversations/{(await made.json())['id']}/"
            empty = {"format": 1, "kind": "reward", "cards": [], "links": []}
            question = {"text": f"asked-by-{team['slug']};", "server": team["server"], "graph": empty}
            asked = await http.post(f"{site}{team['conversation']}messages/", json=question, headers=auth(team))
            assert asked.status == 202, await asked.text()
        listeners = [asyncio.create_task(self.listen(team, page)) for team in teams for page in team["pages"]]
        while len(self.gates) < len(teams):
            await asyncio.sleep(0.1)
        await asyncio.sleep(2)
        for gate in self.gates.values():
            gate.set()
            await asyncio.sleep(self.gap)
        _, lost = await asyncio.wait(listeners, timeout=30)
        self.over.set()
        cuts = statistics.quantiles(self.delays, n=20)
        pace = f"one attempt every {self.gap * 1000:.0f} ms" if self.gap else "all attempts in one instant"
        figures = f"median {cuts[9] * 1000:.0f} ms, p95 {cuts[18] * 1000:.0f} ms, lost {len(lost)} of {len(listeners)}"
        print(f"{pace}: {figures}")
        for team in teams:
            while (await (await http.get(site + team["conversation"], headers=auth(team))).json())["busy"]:
                await asyncio.sleep(0.1)


async def note_events(socket: aiohttp.ClientWebSocketResponse, heard: asyncio.Queue[float]) -> None:
    async for message in socket:
        if "First attempt" in message.data:
            heard.put_nowait(time.perf_counter())


def auth(team: dict[str, Any]) -> dict[str, str]:
    return {"Authorization": f"Token {team['token']}"}


async def measure(endpoint: Endpoint, teams: list[dict[str, Any]], sites: list[str], processes: dict[str, Any]) -> None:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        readers = []
        for team in teams:
            team["pages"] = []
            for number, session in enumerate(team["sessions"]):
                site, cookie = sites[number % len(sites)], {"Cookie": f"sessionid={session}"}
                socket = await http.ws_connect(f"{site}/ws/teams/{team['slug']}/", headers=cookie)
                team["pages"].append(heard := asyncio.Queue[float]())
                readers.append(asyncio.create_task(note_events(socket, heard)))
        for gap in (0.2, 0):
            await Round(endpoint, gap).run(http, teams[:RUNS], sites[0])
        print(f"sockets still open: {sum(not reader.done() for reader in readers)} of {len(readers)}")
        for name, process in processes.items():
            print(f"{name}: {psutil.Process(process.pid).memory_info().rss / 2**20:.0f} MB resident")


def main() -> None:
    with ExitStack() as stack:
        postgres, redis, endpoint = (stack.enter_context(closing(each())) for each in (Postgres, Redis, Endpoint))
        installation = Installation(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.callback(installation.close)
        installation.env |= {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url, "TOMORI_LOG_LEVEL": "ERROR"}
        installation.env |= {"LLM_BASE_URL": endpoint.url, "LLM_MODEL": "scripted"}
        installation.env |= {"TOMORI_WORKER_THREADS": str(RUNS), "TOMORI_DATABASE_CONNECTIONS": str(RUNS + 10)}
        installation.run("migrate").check_returncode()
        teams = json.loads(installation.run("shell", "--no-imports", "-c", SEED).stdout)
        processes = {"worker": installation.start("celery", "-q", "-A", "tomori", "worker", "-Q", "models")}
        for name in ("web 1", "web 2"):
            web = installation.start("tomori", "web", "--port", port := free_port())
            processes[name] = installation.when_ready(web, port)
        asyncio.run(measure(endpoint, teams, [processes["web 1"].url, processes["web 2"].url], processes))


if __name__ == "__main__":
    main()
