"""`after` lets a model link a card in the operation that adds it. Small models forget a separate `connect`."""

from typing import Any

from graphs.document.graph import Graph, Json
from graphs.language.catalogue import CardType, card_types

# By a card's id or ref.
Ports = dict[str, tuple[str, ...]]


def with_connections(operations: Any, screen: Graph) -> Any:
    """Each `after` becomes a `connect`. What is malformed stays, for validation to report."""
    if not isinstance(operations, list):
        return operations
    ports = _ports_afterwards([each for each in operations if isinstance(each, dict)], screen)
    expanded: list[Any] = []
    for number, each in enumerate(operations, 1):
        after = each.get("after") if isinstance(each, dict) and each.get("op") == "add_card" else None
        if isinstance(after, str) and after.strip():
            ref = each.get("ref") or f"new_{number}"
            addition = {key: value for key, value in each.items() if key != "after"} | {"ref": ref}
            expanded += [addition, *(_connection(place, ports) | {"to": ref} for place in _places(after, ports))]
        else:
            expanded.append(each)
    return expanded


def _ports_afterwards(operations: list[Json], screen: Graph) -> Ports:
    """A switch's ports are its cases, which the same answer may set."""
    cards = {card.id: (card.type, card.fields) for card in screen.cards}
    for each in operations:
        fields = each["fields"] if isinstance(each.get("fields"), dict) else {}
        if each.get("op") == "add_card":
            cards[str(each.get("ref"))] = str(each.get("type")), fields
        elif each.get("op") == "set_fields" and (name := str(each.get("card"))) in cards:
            cards[name] = cards[name][0], cards[name][1] | fields
    return {name: card_types().get(type_, CardType).ports_of(fields) for name, (type_, fields) in cards.items()}


def _places(after: str, ports: Ports) -> list[str]:
    """Splits `a, b.no` into two places, the form in which the model is shown the graph.

    A switch's case may also contain a comma.
    """
    places = [each.strip() for each in after.split(",")]
    return places if all(each in ports or each.partition(".")[0] in ports for each in places) else [after.strip()]


def _connection(after: str, ports: Ports) -> Json:
    """`b.no` is b's port `no`. `b` and `b.yes` are its first port, also where that is `next`."""
    source = max((name for name in ports if f"{after}.".startswith(f"{name}.")), key=len, default="")
    source = source or after.rpartition(".")[0] or after
    port, known = after[len(source) + 1 :], ports.get(source) or CardType.ports
    spelled = (each for each in known if each.casefold() == port.casefold())
    port = next(spelled, known[0] if port in ("", "yes") else port)
    return {"op": "connect", "from": source, "port": port}
