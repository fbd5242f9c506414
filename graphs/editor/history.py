"""A graph's earlier versions. Restoring one saves it again, so nothing is ever lost."""

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from graphs.document.graph import Graph, Json
from graphs.document.problems import as_json
from graphs.engine.rehearsal import rehearse
from graphs.models import GraphVersion, SavedGraph
from graphs.runtime.live_graphs import graph_in, live_graph
from graphs.runtime.versions import problems_saving, save_graph, scope_of
from tomori.teams.models import User

PAGE = 50


def list_versions(saved: SavedGraph, *, before: int) -> list[GraphVersion]:
    earlier = saved.versions.filter(number__lt=before).select_related("author").defer("document")
    return list(earlier.order_by("-number")[:PAGE])


def _graph_at(saved: SavedGraph, number: int) -> Graph:
    return graph_in(get_object_or_404(saved.versions.defer("document"), number=number))


def preview_restoring(saved: SavedGraph, number: int, user: User) -> Json:
    scope, live, old = scope_of(saved), live_graph(saved), _graph_at(saved, number)
    return {
        "graph": old.as_json(),
        "live": {"version": saved.version, "graph": live.as_json()},
        "rehearsal": rehearse(live, old, scope),
        **as_json(problems_saving(saved, old, scope, user)),
    }


def restore(saved: SavedGraph, number: int, *, based_on: int, by: User) -> Graph:
    note = _("Restored version %(number)d") % {"number": number}
    return save_graph(saved, _graph_at(saved, number), based_on=based_on, by=by, note=note)
