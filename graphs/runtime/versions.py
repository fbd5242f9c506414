"""Saving a graph adds a version. No version is ever changed."""

from dataclasses import replace
from typing import cast

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Greatest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from graphs.document.graph import Graph, Kind
from graphs.document.problems import InvalidGraph, Problem, blocking
from graphs.document.scope import Scope
from graphs.engine import runner
from graphs.engine.cleaning import clean_graph
from graphs.engine.validation import find_problems
from graphs.language.events import COMMAND_USED
from graphs.language.facts import COMMAND_RULES, CURVE, SNAPSHOT
from graphs.models import GraphVersion, SavedGraph
from graphs.runtime.authority import authority_problems, rank_limits, readers
from graphs.runtime.fact_loading import LiveFacts
from graphs.runtime.live_graphs import (
    graph_in,
    graphs_switched_on,
    live_graph,
    live_level_graphs,
    live_version,
    running_order,
)
from graphs.runtime.role_conflicts import RoleUse, role_conflicts, role_uses
from graphs.runtime.saved_cards import keep_card_rows
from graphs.runtime.schedules import keep_schedules
from graphs.runtime.stored_values import define_values, fixed_types
from tomori.core.errors import Conflict
from tomori.core.push import announce
from tomori.servers.access import require_edit, servers_of
from tomori.servers.configuration import configuration_of, lock_server
from tomori.servers.models import Server
from tomori.teams.models import User


def reward_graph_of(server: Server) -> SavedGraph:
    """The server's first graph."""
    saved = SavedGraph.objects.get_or_create(server=server, kind=SavedGraph.Kind.REWARD, is_first=True)[0]
    saved.server = server
    return saved


def saved_graph_for(user: User, graph_id: int) -> SavedGraph:
    return get_object_or_404(
        SavedGraph.objects.select_related("server__team"), pk=graph_id, server__in=servers_of(user)
    )


def scope_of(saved: SavedGraph) -> Scope:
    configuration = configuration_of(saved.server_id)
    read = LiveFacts(configuration, graph_id=saved.pk)
    scope = Scope(replace(read(SNAPSHOT), server=saved.server), cast(Kind, saved.kind), saved.variables, read(CURVE))
    others = configuration.get(live_level_graphs).items()
    scope = replace(
        scope,
        value_types=fixed_types(configuration, saved),
        graphs_before=[graph for each, graph in others if running_order(each) < running_order(saved)],
        graphs_after=[graph for each, graph in others if running_order(each) > running_order(saved)],
    )
    if not saved.is_command:
        return scope
    # PostgreSQL does not keep the order of a JSON object's keys.
    in_order = {name: saved.variables[name] for name in read(COMMAND_RULES).options if name in saved.variables}
    return replace(scope, variables=in_order | saved.variables, command=read(COMMAND_RULES))


def problems_saving(saved: SavedGraph, graph: Graph, scope: Scope, user: User) -> list[Problem]:
    """`graph` must be cleaned."""
    found = find_problems(graph, scope) + authority_problems(live_graph(saved), graph, scope, user)
    return found + conflicts_with_other_graphs(saved, graph, scope)


def conflicts_with_other_graphs(saved: SavedGraph, graph: Graph, scope: Scope) -> list[Problem]:
    """A command is left out, since someone chooses to use it: /unmute is meant to take what another graph gives."""
    others = {} if saved.is_command else configuration_of(saved.server_id).get(_role_uses_by_graph)
    return list(role_conflicts(graph, {each: uses for each, uses in others.items() if each != saved}, scope))


def _role_uses_by_graph(server: Server) -> dict[SavedGraph, set[RoleUse]]:
    graphs = configuration_of(server.pk).get(graphs_switched_on)
    return {saved: {use for card in graph.cards for use in role_uses(card)} for saved, graph in graphs.items()}


@transaction.atomic
def reserve_card_ids(saved: SavedGraph, count: int, *, by: User) -> list[str]:
    """Ids that no other editor is given. Counts and waits belong to an id, so two cards must never share one."""
    require_edit(by, saved.server)
    SavedGraph.objects.filter(pk=saved.pk).update(highest_card_number=F("highest_card_number") + count)
    saved.refresh_from_db(fields=["highest_card_number"])
    return [f"c{saved.highest_card_number - back}" for back in reversed(range(count))]


def already_saved(saved: SavedGraph, graph: Graph, *, based_on: int, by: User) -> Graph | None:
    """The graph as stored, if this very save made the version after `based_on`."""
    version = saved.versions.filter(number=based_on + 1, author=by).first()
    is_same = version and version.document == clean_graph(graph, scope_of(saved)).as_json()
    return graph_in(version) if version and is_same else None


class StaleVersion(Conflict):
    def __init__(self, saved: SavedGraph) -> None:
        saved.refresh_from_db(fields=["version"])
        super().__init__(_("A teammate saved this graph first. Your edits were not saved."), version=saved.version)


@transaction.atomic
def save_graph(saved: SavedGraph, graph: Graph, *, based_on: int, by: User, note: str = "") -> Graph:
    """Make this the live graph, and return it as stored. `saved.version` is then its number."""
    require_edit(by, saved.server)
    if based_on != saved.version:
        raise StaleVersion(saved)
    # So that no run stores a value, and no other graph names one, between the check of its type and this save.
    server = lock_server(saved.server_id).server
    scope = scope_of(saved)
    graph = clean_graph(graph, scope)
    if blocking(problems := problems_saving(saved, graph, scope, by)):
        raise InvalidGraph(problems)
    before, earlier = live_version(saved) or GraphVersion(), live_graph(saved)
    highest = Greatest("highest_card_number", graph.highest_card_number())
    if not SavedGraph.objects.filter(pk=saved.pk, version=based_on).update(
        version=based_on + 1, highest_card_number=highest
    ):
        raise StaleVersion(saved)
    saved.refresh_from_db(fields=["version", "highest_card_number"])
    saved.versions.create(
        number=saved.version,
        document=graph.as_json(),
        author=by,
        note=note[:200],
        listens_to_events=bool(runner.compiled(graph).triggers.keys() - {COMMAND_USED}),
        rank_limits=rank_limits(earlier, graph, before.rank_limits, scope.snapshot, by),
        readers=readers(earlier, graph, before.readers, scope.snapshot, by),
    )
    keep_card_rows(saved, graph)
    define_values(saved, graph, scope)
    keep_schedules(saved, graph, server)
    announce(saved.server.team_id, "graph", graph=saved.pk, version=saved.version)
    return graph
