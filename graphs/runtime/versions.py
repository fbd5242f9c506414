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
from graphs.document.scope import REWARD_CARD, Scope
from graphs.engine import runner
from graphs.engine.cleaning import clean_graph
from graphs.engine.validation import find_problems
from graphs.language.events import COMMAND_USED
from graphs.language.facts import COMMAND_RULES, CURVE, SNAPSHOT
from graphs.models import GraphVersion, SavedGraph
from graphs.runtime.authority import authority_problems, rank_limits, readers
from graphs.runtime.fact_loading import LiveFacts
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
    scope = replace(scope, value_types=fixed_types(configuration, saved))
    if saved.kind != SavedGraph.Kind.COMMAND:
        return scope
    rewards = configuration.get(live_reward_version)
    # PostgreSQL does not keep the order of a JSON object's keys.
    in_order = {name: saved.variables[name] for name in read(COMMAND_RULES).options if name in saved.variables}
    scope = replace(scope, variables=in_order | saved.variables)
    return replace(scope, command=read(COMMAND_RULES), rewards=_apart(graph_in(rewards)) if rewards else scope.rewards)


def _apart(rewards: Graph) -> Graph:
    """A command's cards have the same ids as the reward graph's, and a preview keeps rolls and counts by id."""
    return rewards.renamed({card.id: REWARD_CARD + card.id for card in rewards.cards})


def live_reward_version(server: Server) -> GraphVersion | None:
    live = GraphVersion.objects.filter(
        graph__server=server, graph__kind=SavedGraph.Kind.REWARD, number=F("graph__version")
    )
    return live.defer("document").first()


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
    return find_problems(graph, scope) + authority_problems(live_graph(saved), graph, scope, user)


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
