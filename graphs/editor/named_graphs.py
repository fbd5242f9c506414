"""Making, naming, switching, copying and deleting a server's graphs. Those of commands go with their commands."""

from contextlib import suppress
from itertools import count

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError

from graphs.document.problems import InvalidGraph
from graphs.editor.transfer import move_to
from graphs.engine.narration import problem_in_words
from graphs.models import Panel, SavedGraph
from graphs.runtime.authority import authority_problems
from graphs.runtime.deleting import delete_graph
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.versions import reward_graph_of, save_graph, scope_of
from tomori.core.errors import NotAllowed, Refused
from tomori.core.push import announce
from tomori.servers.configuration import lock_server
from tomori.servers.models import Server
from tomori.teams.models import User

MAX_GRAPHS = 200
MAX_NAME = 100


def named_graphs(server: Server) -> QuerySet[SavedGraph]:
    return server.graphs.filter(kind=SavedGraph.Kind.REWARD)


def _titles(graphs: QuerySet[SavedGraph]) -> set[str]:
    return {each.title.casefold() for each in graphs}


def _require_free(name: str, others: QuerySet[SavedGraph]) -> None:
    if name.casefold() in _titles(others):
        raise ValidationError({"name": _("This server already has a graph called “%(name)s”.") % {"name": name}})


def _announce(saved: SavedGraph) -> None:
    announce(saved.server.team_id, "graphs", server=str(saved.server_id))


@transaction.atomic
def create_graph(server: Server, name: str, *, enabled: bool = True) -> SavedGraph:
    lock_server(server.pk)
    reward_graph_of(server)
    _require_free(name, named_graphs(server))
    if named_graphs(server).count() >= MAX_GRAPHS:
        raise Refused(_("A server may have at most %(limit)d graphs. Delete one first.") % {"limit": MAX_GRAPHS})
    _announce(saved := server.graphs.create(kind=SavedGraph.Kind.REWARD, name=name, enabled=enabled))
    return saved


def change_graph(saved: SavedGraph, *, name: str, enabled: bool, by: User) -> None:
    """The caller holds the server's lock."""
    if name != saved.title:
        _require_free(name, named_graphs(saved.server).exclude(pk=saved.pk))
        saved.name = name
    if enabled and not saved.enabled:
        _require_authority(saved, by)
    if enabled != saved.enabled:
        saved.enabled = enabled
        Panel.objects.filter(graph=saved).update(is_stale=True)
    saved.save(update_fields=["name", "enabled"])
    _announce(saved)


def _require_authority(saved: SavedGraph, user: User) -> None:
    """Switching a graph on hands out its roles as surely as building it."""
    graph, scope = live_graph(saved), scope_of(saved)
    if problems := authority_problems(graph.with_parts((), ()), graph, scope, user):
        raise NotAllowed(problem_in_words(problems[0], graph, scope))


@transaction.atomic
def copy_graph(source: SavedGraph, server: Server, *, by: User) -> SavedGraph:
    """The copy is switched off, so that nothing is paid twice. It has no version if its cards need attention there."""
    lock_server(server.pk)
    reward_graph_of(server)
    taken = _titles(named_graphs(server))
    numbered = (f"{source.title[: MAX_NAME - 6]} ({number})" for number in count(2))
    name = next(each for each in numbered if each.casefold() not in taken)
    copy = create_graph(server, name if source.title.casefold() in taken else source.title, enabled=False)
    if source.version:
        graph = move_to(live_graph(source), scope_of(copy), [source.server])
        with suppress(InvalidGraph):
            save_graph(copy, graph, based_on=0, by=by, note=_("Copied from %(graph)s") % {"graph": source})
    return copy


@transaction.atomic
def remove_graph(saved: SavedGraph) -> None:
    if saved.is_first:
        raise Refused(_("The first graph cannot be deleted. Switch it off, or remove its cards."))
    delete_graph(saved)
    _announce(saved)
