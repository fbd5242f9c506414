"""Graphs and servers in few tokens, with names in place of ids."""

import json
from typing import Any

from graphs.catalogue import card_types
from graphs.document import Card, Graph, Json
from graphs.scope import Scope
from graphs.server_fields import ServerField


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
    return {
        "cards": [{"id": card.id, "type": card.type, "fields": _fields_for_model(card, scope)} for card in graph.cards],
        "links": [f"{link.source} {link.port} {link.to}" for link in graph.links],
    }


def _fields_for_model(card: Card, scope: Scope) -> Json:
    declared = card_types()[card.type].fields if card.type in card_types() else {}
    return {
        name: field.for_model(value, scope) if isinstance(field := declared.get(name), ServerField) else value
        for name, value in card.fields.items()
    }
