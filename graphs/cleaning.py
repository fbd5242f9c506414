from contextlib import suppress

from graphs.catalogue import card_types
from graphs.document import Graph, Json
from graphs.fields import BadValue, is_blank
from graphs.scope import Scope


def clean_fields(type_name: str, values: Json, scope: Scope) -> Json:
    """Names become ids, and "30" becomes 30. What cannot be cleaned stays, for validation to report."""
    card_type, cleaned = card_types().get(type_name), dict(values)
    for name, value in values.items():
        if card_type and name in card_type.fields and not is_blank(value):
            with suppress(BadValue):
                cleaned[name] = card_type.fields[name].clean(value, scope)
    return cleaned


def clean_graph(graph: Graph, scope: Scope) -> Graph:
    cards = (card.model_copy(update={"fields": clean_fields(card.type, card.fields, scope)}) for card in graph.cards)
    return graph.with_parts(cards, graph.links)
