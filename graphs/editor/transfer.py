"""Taking a graph out of its server, and into another. Roles and channels travel by name."""

from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from graphs.document.fields import is_blank
from graphs.document.graph import Card, Graph, Json, read_graph
from graphs.document.problems import InvalidGraph
from graphs.document.scope import Scope
from graphs.document.server_fields import SHORTEST_ID_DIGITS, ServerField, id_in
from graphs.engine.cleaning import clean_graph
from graphs.engine.narration import problem_in_words
from graphs.engine.validation import find_problems
from graphs.language.catalogue import card_types, ids_on
from graphs.models import SavedGraph
from tomori.core.errors import Refused
from tomori.core.parsers import read_json
from tomori.servers.access import servers_of
from tomori.servers.models import Channel, Role, Server
from tomori.teams.models import User
from tomori.web.api import MAX_ID

# The editor has no control that could mend these.
BEYOND_THE_EDITOR = {
    "unknown_card",
    "unknown_field",
    "wrong_kind",
    "missing_card",
    "unknown_port",
    "duplicate_link",
    "link_to_trigger",
}


def with_names(graph: Graph, scope: Scope) -> Graph:
    """With names in place of this server's ids, for use on any server."""
    return _rewritten(graph, lambda field, value: field.show(value, scope))


def move_to(graph: Graph, target: Scope, sources: Iterable[Server]) -> Graph:
    """With the target's roles and channels of the same names as those that the graph uses on `sources`.

    A name that the target lacks stays in its field, where validation points at it with the nearest matches. An id
    that none of these servers knows is left blank, so a foreign id never gets through.
    """
    ids = {number for card in graph.cards for _name, _field, number in ids_on(card) if number <= MAX_ID}
    used = Q(pk__in=ids, server__in=sources)
    names = {
        "role": dict(Role.objects.filter(used).values_list("pk", "name")),
        "channel": dict(Channel.objects.filter(used).values_list("pk", "name")),
    }

    def moved(field: ServerField, value: Any) -> Any:
        number = id_in(value)
        if number in field.known_ids(target):
            return value
        if name := names[field.kind].get(number):
            return field.sigil + name.removeprefix(field.sigil)
        return value if len(str(number)) < SHORTEST_ID_DIGITS else None

    return clean_graph(_rewritten(graph, moved), target)


def options_of(saved: SavedGraph) -> list[Json]:
    """A command's options, which its cards use as placeholders."""
    command = getattr(saved, "command", None)
    return list(command.options) if command else []


def as_file(graph: Graph, saved: SavedGraph) -> Json:
    return graph.as_json() | ({"options": options} if (options := options_of(saved)) else {})


def read_file(text: str) -> tuple[Graph, list[Json]]:
    """An exported graph with its command's options, or the API's answer that holds a graph."""
    try:
        data = read_json(text.removeprefix("\ufeff"))
    except ValueError as error:
        message = _("This is not JSON in UTF-8 (%(cause)s). Choose a file that Export made.")
        raise Refused(message % {"cause": error}) from None
    graph = read_graph(data["graph"] if isinstance(data, dict) and "graph" in data else data)
    options = data.get("options", [])
    # The rest of an option is checked when it is added to a command.
    if not isinstance(options, list) or not all(map(_has_a_name, options)):
        raise Refused(_("The file's “options” must be a list of options, each with a name."))
    return graph, options


def _has_a_name(option: Any) -> bool:
    return isinstance(option, dict) and isinstance(option.get("name"), str)


def bring_in(graph: Graph, target: Scope, sources: Iterable[Server]) -> Graph:
    """For the editor, where the person settles whatever this server lacks."""
    if graph.kind != target.kind:
        raise Refused(
            _("This is a command's graph. Import it in a custom command's editor.")
            if graph.kind == "command"
            else _("This is a reward graph. Import it under Level rewards.")
        )
    graph = move_to(graph, target, sources)
    if broken := [problem for problem in find_problems(graph, target) if problem.code in BEYOND_THE_EDITOR]:
        raise InvalidGraph(broken, problem_in_words(broken[0], graph, target))
    return graph


def graphs_like(saved: SavedGraph, user: User) -> QuerySet[SavedGraph]:
    ours = servers_of(user).filter(team=saved.server.team)
    others = SavedGraph.objects.filter(server__in=ours, kind=saved.kind, version__gt=0).exclude(pk=saved.pk)
    return others.select_related("server").order_by("server__name", "name")


def servers_to_copy_to(saved: SavedGraph, user: User) -> QuerySet[Server]:
    """A command is copied from the editor of the command that gets it, since that must have a name first."""
    editable = servers_of(user).filter(Q(team__owner=user) | Q(editors__user=user), team=saved.server.team).distinct()
    return editable.exclude(pk=saved.server_id) if saved.kind == SavedGraph.Kind.REWARD else editable.none()


def _rewritten(graph: Graph, change: Callable[[ServerField, Any], Any]) -> Graph:
    def rewrite(card: Card) -> Card:
        declared = card_types()[card.type].fields if card.type in card_types() else {}
        fields = {
            name: declared[name].with_ids_changed(value, change) if name in declared else value
            for name, value in card.fields.items()
            if not is_blank(value)
        }
        return card.model_copy(update={"fields": {name: each for name, each in fields.items() if each is not None}})

    return graph.with_parts(map(rewrite, graph.cards), graph.links)
