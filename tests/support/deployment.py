"""Separate processes with a team, the sandbox as their Discord, and a scripted model."""

import json
from contextlib import closing, suppress

import pytest
import websocket

from tests.support.browser import missing
from tests.support.discord import Discord
from tests.support.graphs import graph
from tests.support.processes import call, free_port
from tests.support.services import Postgres, Redis, postgres_programs, redis_program
from tests.support.waiting import until


class Deployment:
    """`webs` are the processes that answer HTTP. Requests go to the first, unless they name another."""

    def __init__(self, installation, endpoint, discord):
        self.installation, self.model, self.discord = installation, endpoint, discord
        self.server_id, self.webs, self.workers = discord.guild["id"], [], {}
        installation.env |= {"DISCORD_TOKEN": discord.world.token, "DISCORD_API_URL": discord.sandbox.api_url}
        installation.env |= {"LLM_BASE_URL": endpoint.url, "LLM_MODEL": "scripted"}
        installation.env |= {"PLURALKIT_API_URL": f"{discord.sandbox.url}/v2"}

    def serve(self):
        self.webs = [self.installation.serve()]
        until(lambda: self.api("GET", f"servers/{self.server_id}/")["roles"])

    def start_scaled(self, *, webs):
        ports = [free_port() for _ in range(webs)]
        starting = [self.installation.start("tomori", "web", "--port", port) for port in ports]
        self.start_worker("models")
        self.start_worker("waits")
        self.start_bot()
        self.webs = [self.installation.when_ready(web, port) for web, port in zip(starting, ports, strict=True)]
        until(lambda: self.api("GET", f"servers/{self.server_id}/")["roles"], 60)

    def start_worker(self, queue):
        name = f"{queue}{len(self.installation.processes)}@test"
        arguments = ["-A", "tomori", "worker", "-Q", queue, "-n", name, "--without-mingle"]
        self.workers[queue] = self.installation.start("celery", *arguments)

    def start_bot(self):
        self.bot = self.installation.start("tomori", "bot")

    def request(self, method, path, body=None, *, web=0, token=None):
        return call(method, f"{self.webs[web].url}/api/v1/{path}", body, token or self.token)

    def api(self, *args, **options):
        status, answer = self.request(*args, **options)
        assert 200 <= status < 300, (status, answer)
        return answer

    def new_conversation(self):
        return f"conversations/{self.api('POST', 'teams/lantern/conversations/', {})['id']}/"

    def send(self, conversation, text="Veteran at 25", **options):
        """Returns the status."""
        body = {"text": text, "server": self.server_id, "graph": graph()}
        return self.request("POST", f"{conversation}messages/", body, **options)[0]

    def finished(self, conversation, seconds=60):
        """The messages, once the team is free."""

        def free():
            status, state = self.request("GET", conversation)
            return status == 200 and state["busy"] is None and state

        return until(free, seconds)["messages"]

    def save(self, document):
        path = f"servers/{self.server_id}/reward-graph/"
        self.api("PUT", path, {"version": self.api("GET", path)["version"], "graph": document})

    def pay_per_message(self, xp):
        settings = {"enabled": True, "xp_min": xp, "xp_max": xp, "cooldown_seconds": 0}
        self.api("PATCH", f"servers/{self.server_id}/levels/", settings)

    def python(self, code):
        """Run code in the installation, and return the last line that it prints."""
        done = self.installation.run("shell", "--no-imports", "-c", code)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip().rpartition("\n")[2]

    def session_cookie(self, username):
        return self.python(
            "from django.test import Client; from tomori.teams.models import User; client = Client();"
            f"client.force_login(User.objects.get(username={username!r})); print(client.cookies['sessionid'].value)"
        )


def open_socket(site, session, *, team="lantern", origin=None):
    """A page's websocket. Raises `websocket.WebSocketBadStatusException` if it is refused."""
    return websocket.create_connection(
        f"{site.replace('http', 'ws')}/ws/teams/{team}/",
        cookie=session and f"sessionid={session}",
        origin=origin or site,
        timeout=30,
        http_no_proxy=["127.0.0.1"],
    )


def events(socket):
    """Ends when the socket is closed. The server waits only a second for our side of the closing."""
    with suppress(ConnectionResetError, BrokenPipeError):
        while text := socket.recv():
            yield json.loads(text)


@pytest.fixture(scope="session")
def shared_postgres():
    if not postgres_programs():
        missing("PostgreSQL")
    with closing(Postgres(from_template=True)) as server:
        yield server


@pytest.fixture(scope="session")
def shared_redis():
    if not redis_program():
        missing("Redis")
    with closing(Redis()) as server:
        yield server


@pytest.fixture
def postgres(shared_postgres):
    """A test makes its own database on it, and may stop it."""
    shared_postgres.start_if_stopped()
    return shared_postgres


@pytest.fixture
def redis_server(shared_redis):
    shared_redis.start_if_stopped()
    shared_redis.empty()
    return shared_redis


@pytest.fixture
def deployment(endpoint, sandbox, guild, wiretap, installation):
    return Deployment(installation, endpoint, Discord(sandbox, guild, wiretap))


@pytest.fixture
def embedded(deployment):
    deployment.token = deployment.installation.bootstrap(server=deployment.server_id)
    deployment.serve()
    return deployment


@pytest.fixture
def scaled(postgres, redis_server, deployment):
    deployment.database = postgres.new_database(migrated=True)
    deployment.installation.env |= {"DATABASE_URL": deployment.database.url, "REDIS_URL": redis_server.url}
    deployment.token = deployment.installation.bootstrap(server=deployment.server_id)
    deployment.start_scaled(webs=2)
    return deployment
