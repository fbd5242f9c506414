from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from graphs.document.graph import Card, Graph, Json, Kind, Link

Cards = list[tuple[str, Json]]


@dataclass(eq=False)
class Ask:
    """A role or a channel that the person chooses once. It stands in each field that takes it."""

    label: str
    kind: str
    # What a card does with it, so that the picker offers those that will work.
    acts: bool = True
    many: bool = False
    # Each has a card's id, the path to a field in it, and whether that field is a list.
    places: list[Json] = field(default_factory=list)


@dataclass(frozen=True)
class Starter:
    label: str
    help: str
    graph: Graph
    asks: list[Ask]
    # The options that its cards use, for a command.
    options: list[Json]


def starter(label: str, help: str, kind: Kind, cards: Cards, links: str, options: Sequence[Json] = ()) -> Starter:
    """Links read "1 next 2, 2 yes 3", counting the cards from 1."""
    asks: list[Ask] = []

    def without_asks(fields: Json, card_id: str, path: list[str]) -> Json:
        kept = {}
        for name, value in fields.items():
            if isinstance(ask := _only_item(value), Ask):
                ask.places.append({"card": card_id, "path": [*path, name], "as_list": ask.many or ask is not value})
                asks.append(ask)
            else:
                kept[name] = without_asks(value, card_id, [*path, name]) if isinstance(value, dict) else value
        return kept

    ends = [link.split() for link in links.split(",")]
    graph = Graph(
        kind=kind,
        cards=tuple(
            Card(id=f"c{n}", type=name, fields=without_asks(fields, f"c{n}", []))
            for n, (name, fields) in enumerate(cards, 1)
        ),
        links=tuple(Link(source=f"c{source}", port=port, to=f"c{to}") for source, port, to in ends),
    )
    return Starter(label, help, graph, list(dict.fromkeys(asks)), list(options))


def _only_item(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def option(name: str, description: str, kind: str, *choices: str) -> Json:
    limits = {"min_value": None, "max_value": None}
    return {
        "name": name,
        "description": description,
        "type": kind,
        "required": True,
        "choices": list(choices),
        **limits,
    }
