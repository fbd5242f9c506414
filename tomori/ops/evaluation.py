"""What the evaluations of a model share: a made-up team, in a database that exists only in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.utils import ConnectionHandler

from tomori.core.errors import Refused
from tomori.discord.mirroring import Mirror
from tomori.installation.upgrading import require_current_database, run_migrations
from tomori.llm.calls import Endpoint
from tomori.llm.endpoints import origin_of, platform_endpoint
from tomori.llm.models import PlatformEndpoint, PlatformModel, TeamEndpoint
from tomori.sandbox.sample import add_sample_server
from tomori.sandbox.world import World
from tomori.servers.claims import give_server
from tomori.servers.models import Server
from tomori.teams.models import Team, User
from tomori.teams.teams import create_team


def endpoint_to_score(model: str | None) -> Endpoint:
    if not settings.LLM_BASE_URL:
        require_current_database()
    endpoint = platform_endpoint()
    if not endpoint.base_url or not (model or endpoint.model):
        raise Refused("No model is set. Set LLM_BASE_URL and LLM_MODEL, or the platform's model in the dashboard.")
    return replace(endpoint, model=model or endpoint.model)


@contextmanager
def scratch_database() -> Iterator[None]:
    """Replaces the operator's database in this thread, so that even a killed evaluation leaves nothing behind."""
    real, scratch = connections[DEFAULT_DB_ALIAS], {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    connections[DEFAULT_DB_ALIAS] = ConnectionHandler({DEFAULT_DB_ALIAS: scratch})[DEFAULT_DB_ALIAS]
    try:
        run_migrations()
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = real


def make_team(endpoint: Endpoint) -> Team:
    team = create_team(name="Evaluation", owner=User.objects.create_user("admin"), grants_any_role=True)
    PlatformEndpoint.objects.create(
        base_url=endpoint.base_url, key=endpoint.key, key_origin=origin_of(endpoint.base_url)
    )
    PlatformModel.objects.create(name=endpoint.model)
    TeamEndpoint.objects.create(team=team, model=endpoint.model)
    return team


def add_server(world: World, name: str, team: Team) -> Server:
    guild, mirror = add_sample_server(world, name), Mirror(sandbox=True)
    mirror.apply("READY", {"user": world.bot, "guilds": [{"id": each} for each in world.guilds]})
    mirror.apply("GUILD_CREATE", world.guild_payload(guild) | {"members": list(guild["members"].values())})
    server = Server.objects.get(pk=guild["id"])
    give_server(server, team)
    return server
