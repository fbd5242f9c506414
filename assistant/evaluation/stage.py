"""The made-up server and graph on which a request is made."""

from assistant.evaluation.cases import Case, named_graph
from graphs.custom_commands.editing import create_command
from graphs.custom_commands.shapes import Command
from graphs.models import SavedGraph, ValueDefinition
from graphs.runtime.versions import reward_graph_of, save_graph, scope_of
from tomori.ops.evaluation import add_server
from tomori.sandbox.world import World
from tomori.servers.models import Server
from tomori.teams.models import Team, User


def open_graph(case: Case, team: Team) -> SavedGraph:
    """The graph in whose editor the request is made."""
    world = World()
    server = add_server(world, "Lantern Hall", team)
    server.timezone = case.timezone
    server.save(update_fields=["timezone"])
    for name, value_type in case.values.items():
        ValueDefinition.objects.create(server=server, name=name, type=value_type)
    saved = _graph_on(server, case, case.start, team.owner)
    if case.elsewhere:
        _graph_on(add_server(world, "Harbour", team), case, case.elsewhere, team.owner)
    return saved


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
