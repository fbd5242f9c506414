"""The saved versions that run now, and their parsed graphs."""

from datetime import datetime
from functools import lru_cache
from typing import cast

from django.db.models import F

from graphs.document.graph import Graph, Kind, read_graph
from graphs.document.scope import id_across_graphs
from graphs.engine import runner
from graphs.language.events import LEVEL_UP
from graphs.models import GraphVersion, SavedGraph
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server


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
