"""Taking a graph out of its server, and into another. Roles and channels travel by name."""

from collections.abc import Callable, Iterable
from typing import Any

from django.utils.translation import gettext as _

from graphs.catalogue import card_types
from graphs.cleaning import clean_graph
from graphs.document import Card, Graph, read_graph
from graphs.fields import is_blank
from graphs.scope import Scope
from graphs.server_fields import SHORTEST_ID_DIGITS, ServerField, id_in
from tomori.errors import Refused
from tomori.parsers import read_json
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of


def with_names(graph: Graph, scope: Scope) -> Graph:
    """With names in place of this server's ids, for use on any server."""
    return _rewritten(graph, lambda field, value: field.show(value, scope))


def move_to(graph: Graph, target: Scope, sources: Iterable[Server]) -> Graph:
    """With the target's roles and channels of the same names as those that the graph uses on `sources`.

    A name that the target lacks stays in its field, where validation points at it with the nearest matches. An id
    that none of these servers knows is left blank, so a foreign id never gets through.
    """
    scopes = [Scope(snapshot_of(server), target.kind) for server in sources]

    def moved(field: ServerField, value: Any) -> Any:
        number = id_in(value)
        if number in field.known_ids(target) or len(str(number)) < SHORTEST_ID_DIGITS:
            return value
        return next((field.show(number, scope) for scope in scopes if number in field.known_ids(scope)), None)

    return clean_graph(_rewritten(graph, moved), target)


def read_file(text: str, scope: Scope) -> Graph:
    """An exported graph, or the API's answer that holds one."""
    try:
        data = read_json(text.removeprefix("\ufeff"))
    except ValueError as error:
        message = _("This is not JSON in UTF-8 (%(cause)s). Choose a file that Export made.")
        raise Refused(message % {"cause": error}) from None
    graph = read_graph(data["graph"] if isinstance(data, dict) and "graph" in data else data)
    if graph.kind != scope.kind:
        raise Refused(
            _("This is a command's graph. Import it in a custom command's editor.")
            if graph.kind == "command"
            else _("This is a reward graph. Import it under Level rewards.")
        )
    return graph


def _rewritten(graph: Graph, change: Callable[[ServerField, Any], Any]) -> Graph:
    def rewrite(card: Card) -> Card:
        declared = card_types()[card.type].fields if card.type in card_types() else {}
        fields = {
            name: change(field, value) if isinstance(field := declared.get(name), ServerField) else value
            for name, value in card.fields.items()
            if not is_blank(value)
        }
        return card.model_copy(update={"fields": {name: each for name, each in fields.items() if each is not None}})

    return graph.with_parts(map(rewrite, graph.cards), graph.links)
