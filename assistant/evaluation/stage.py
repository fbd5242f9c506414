"""The made-up team that asks, in a database that exists only in memory."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.utils import ConnectionHandler

from assistant.evaluation.cases import Case, named_graph
from graphs.custom_commands.editing import create_command
from graphs.custom_commands.shapes import Command
from graphs.models import SavedGraph, ValueDefinition
from graphs.runtime.versions import reward_graph_of, save_graph, scope_of
from tomori.discord.mirroring import Mirror
from tomori.installation.upgrading import run_migrations
from tomori.llm.calls import Endpoint
from tomori.llm.endpoints import origin_of
from tomori.llm.models import PlatformEndpoint, PlatformModel, TeamEndpoint
from tomori.sandbox.sample import add_sample_server
from tomori.sandbox.world import World
from tomori.servers.claims import give_server
from tomori.servers.models import Server
from tomori.teams.models import Team, User
from tomori.teams.teams import create_team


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


def open_graph(case: Case, team: Team) -> SavedGraph:
    """The graph in whose editor the request is made."""
    world = World()
    server = _add_server(world, "Lantern Hall", team)
    server.timezone = case.timezone
    server.save(update_fields=["timezone"])
    for name, value_type in case.values.items():
        ValueDefinition.objects.create(server=server, name=name, type=value_type)
    saved = _graph_on(server, case, case.start, team.owner)
    if case.elsewhere:
        _graph_on(_add_server(world, "Harbour", team), case, case.elsewhere, team.owner)
    return saved


def _add_server(world: World, name: str, team: Team) -> Server:
    guild, mirror = add_sample_server(world, name), Mirror(sandbox=True)
    mirror.apply("READY", {"user": world.bot, "guilds": [{"id": each} for each in world.guilds]})
    mirror.apply("GUILD_CREATE", world.guild_payload(guild) | {"members": list(guild["members"].values())})
    server = Server.objects.get(pk=guild["id"])
    give_server(server, team)
    return server


def _graph_on(server: Server, case: Case, name: str | None, by: User) -> SavedGraph:
    if case.command:
        fields = Command(data={"description": case.name, "mode": "graph", **case.command})
        fields.is_valid(raise_exception=True)
        saved = create_command(server, fields.validated_data, by=by).graph
        assert saved
    else:
        saved = reward_graph_of(server)
    if name:
        save_graph(saved, named_graph(name, scope_of(saved)), based_on=saved.version, by=by)
    return saved
