"""Graphs and servers in few tokens, with names in place of ids."""

import json
from collections import defaultdict
from typing import Any

from graphs.document.graph import Graph, Json
from graphs.document.scope import Scope
from graphs.document.server_fields import ServerField
from graphs.language.catalogue import card_types


def data(about: str, value: Any) -> str:
    """No text in the value can close the block."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("</", "<\\/")
    return f'<data about="{about}">{text}</data>'


def server_for_model(scope: Scope) -> Json:
    server = scope.snapshot.server
    described = {
        "name": server.name,
        "graph_kind": scope.kind,
        "roles": [name for role_id, name in scope.role_names.items() if role_id != server.pk],
        "channels": list(scope.channel_names.values()),
    }
    return described | ({"command_placeholders": dict(scope.variables)} if scope.variables else {})


def graph_for_model(graph: Graph, scope: Scope) -> Json:
    """Each card says what it follows, in the words with which the model adds one."""
    after = defaultdict(list)
    for link in graph.links:
        after[link.to].append(link.source if link.port == "next" else f"{link.source}.{link.port}")
    cards = [
        {"id": card.id, "type": card.type, "fields": _fields_for_model(card.type, card.fields, scope)}
        | ({"after": ", ".join(after[card.id])} if after[card.id] else {})
        for card in graph.cards
    ]
    return {"cards": cards}


def operation_for_model(stored: Json, types_on_screen: dict[str, str], scope: Scope) -> Json:
    """It is stored with ids where the model wrote names, and the model would not recognise those."""
    card_type = stored.get("type") or types_on_screen.get(stored.get("card", ""), "")
    return stored | ({"fields": _fields_for_model(card_type, stored["fields"], scope)} if "fields" in stored else {})


def _fields_for_model(card_type: str, fields: Json, scope: Scope) -> Json:
    declared = card_types()[card_type].fields if card_type in card_types() else {}
    return {
        name: field.for_model(value, scope) if isinstance(field := declared.get(name), ServerField) else value
        for name, value in fields.items()
    }
