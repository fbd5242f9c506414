from contextlib import suppress

from graphs.document.fields import BadValue, is_blank
from graphs.document.graph import Card, Graph, Json
from graphs.document.scope import Scope
from graphs.language.catalogue import Trigger, card_types, ports_of


def clean_fields(type_name: str, values: Json, scope: Scope) -> Json:
    """Names become ids, and "30" becomes 30. What cannot be cleaned stays, for validation to report."""
    card_type, cleaned = card_types().get(type_name), dict(values)
    for name, value in values.items():
        if card_type and name in card_type.fields and not is_blank(value):
            with suppress(BadValue):
                cleaned[name] = card_type.fields[name].clean(value, scope)
    return card_type.cleaned(cleaned, scope) if card_type else cleaned


def clean_graph(graph: Graph, scope: Scope) -> Graph:
    cards = (card.model_copy(update={"fields": clean_fields(card.type, card.fields, scope)}) for card in graph.cards)
    return graph.with_parts(cards, graph.links)


def runnable_part(graph: Graph, scope: Scope) -> Graph:
    """Cleaned, and without the cards and links that could not run. What only Discord would refuse stays."""
    cards = {card.id: cleaned for card in graph.cards if (cleaned := _runnable(card, scope))}
    types = {card_id: card_types()[card.type] for card_id, card in cards.items()}
    links = (
        link
        for link in dict.fromkeys(graph.links)
        if link.source in types and link.to in types
        if link.port in ports_of(cards[link.source]) and types[link.to].category != Trigger.category
    )
    return graph.with_parts(cards.values(), links)


def _runnable(card: Card, scope: Scope) -> Card | None:
    card_type = card_types().get(card.type)
    if card_type is None or scope.kind not in card_type.kinds:
        return None
    try:
        fields = {
            name: field.clean(card.fields.get(name), scope)
            for name, field in card_type.fields.items()
            if field.required or not is_blank(card.fields.get(name))
        }
    except BadValue:
        return None
    cleaned = card.model_copy(update={"fields": fields})
    if any(map(is_blank, fields.values())) or any(each.code == "required" for each in card_type(cleaned).check(scope)):
        return None
    return cleaned
