"""Saving a graph adds a version. No version is ever changed."""

from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import cast

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Greatest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from graphs.document.graph import Graph, Kind, read_graph
from graphs.document.problems import InvalidGraph, Problem, blocking
from graphs.document.scope import Scope, id_across_graphs
from graphs.engine import runner
from graphs.engine.cleaning import clean_graph
from graphs.engine.validation import find_problems
from graphs.language.events import COMMAND_USED, LEVEL_UP
from graphs.language.facts import COMMAND_RULES, CURVE, SNAPSHOT
from graphs.models import GraphVersion, SavedGraph
from graphs.runtime.authority import authority_problems, rank_limits, readers
from graphs.runtime.fact_loading import LiveFacts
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


def running_order(saved: SavedGraph) -> tuple[bool, bool, int]:
    """An event runs the first graph, then the others from the oldest, then those of commands."""
    return saved.is_command, not saved.is_first, saved.pk


def live_versions(server: Server) -> list[GraphVersion]:
    """For `Configuration.get`. Of every graph that has been saved, in running order, each with its `graph`."""
    live = GraphVersion.objects.filter(graph__server=server, number=F("graph__version"))
    return sorted(live.select_related("graph").defer("document"), key=lambda each: running_order(each.graph))


def graphs_switched_on(server: Server) -> dict[SavedGraph, Graph]:
    """For `Configuration.get`. In running order, without those of commands."""
    versions = configuration_of(server.pk).get(live_versions)
    return {each.graph: graph_in(each) for each in versions if each.graph.enabled and not each.graph.is_command}


def live_level_graphs(server: Server) -> dict[SavedGraph, Graph]:
    """For `Configuration.get`. Those that a level-up runs, as a preview of another graph needs them."""
    return {
        saved: with_ids_across_graphs(saved, graph)
        for saved, graph in configuration_of(server.pk).get(graphs_switched_on).items()
        if LEVEL_UP in runner.compiled(graph).triggers
    }


def with_ids_across_graphs(saved: SavedGraph, graph: Graph) -> Graph:
    return graph.renamed({card.id: id_across_graphs(saved.pk, card.id) for card in graph.cards})


def live_version(saved: SavedGraph) -> GraphVersion | None:
    return saved.versions.filter(number=saved.version).defer("document").first()


def live_graph(saved: SavedGraph) -> Graph:
    version = live_version(saved)
    return graph_in(version) if version else Graph(kind=cast(Kind, saved.kind))


def graph_in(version: GraphVersion) -> Graph:
    return _parsed(version.pk, version.created_at)


@lru_cache(maxsize=512)
def _parsed(version_id: int, created_at: datetime) -> Graph:
    """The time is part of the key because a database may give a deleted row's id to a new one."""
    return read_graph(GraphVersion.objects.get(pk=version_id).document)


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
