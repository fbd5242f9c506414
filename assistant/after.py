"""`after` lets a model link a card in the operation that adds it. Small models forget a separate `connect`."""

from typing import Any

from graphs.document.graph import Graph, Json
from graphs.language.catalogue import card_types


def with_connections(operations: Any, screen: Graph) -> Any:
    """Each `after` becomes a `connect`. What is malformed stays, for validation to report."""
    if not isinstance(operations, list):
        return operations
    additions = [each for each in operations if isinstance(each, dict) and each.get("op") == "add_card"]
    types = {card.id: card.type for card in screen.cards}
    types |= {str(each.get("ref")): str(each.get("type")) for each in additions}
    expanded: list[Any] = []
    for number, each in enumerate(operations, 1):
        after = each.get("after") if isinstance(each, dict) and each.get("op") == "add_card" else None
        if isinstance(after, str) and after.strip():
            ref = each.get("ref") or f"new_{number}"
            addition = {key: value for key, value in each.items() if key != "after"} | {"ref": ref}
            expanded += [addition, _connection(after.strip(), types) | {"to": ref}]
        else:
            expanded.append(each)
    return expanded


def _connection(after: str, types: dict[str, str]) -> Json:
    """`b.no` is b's port `no`. `b` and `b.yes` are its first port, also where that is `next`."""
    source, _dot, port = after.rpartition(".")
    if after in types or not source:
        source, port = after, "yes"
    if port == "yes":
        card_type = card_types().get(types.get(source, ""))
        port = card_type.ports[0] if card_type else "next"
    return {"op": "connect", "from": source, "port": port}
