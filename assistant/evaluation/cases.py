"""Reads the requests, each with a right answer to judge others against."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, Field

from graphs.document.graph import Graph, Json, Kind
from graphs.document.scope import Scope
from graphs.engine.operations import Editing, read_operations

FOLDER = Path(__file__).parent / "requests"
GROUPS = ("new", "edit", "command", "copy", "question")


class Edit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    remove: list[str] = []
    disconnect: list[str] = []
    add: dict[str, tuple[str, Json]] = {}
    change: dict[str, Json] = {}
    connect: list[str] = []

    def operations(self) -> list[Json]:
        return [
            *({"op": "remove_card", "card": card} for card in self.remove),
            *({"op": "disconnect", **link} for link in _links(self.disconnect)),
            *({"op": "add_card", "ref": ref, "type": card[0], "fields": card[1]} for ref, card in self.add.items()),
            *({"op": "set_fields", "card": card, "fields": fields} for card, fields in self.change.items()),
            *({"op": "connect", **link} for link in _links(self.connect)),
        ]

    def applied_to(self, graph: Graph, scope: Scope) -> Graph:
        editing = Editing(graph, scope, highest_number=graph.highest_card_number())
        return editing.apply(read_operations(self.operations())).graph


def _links(chains: list[str]) -> list[Json]:
    return [
        {"from": words[at], "port": words[at + 1], "to": words[at + 2]}
        for words in map(str.split, chains)
        for at in range(0, len(words) - 1, 2)
    ]


class Case(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    group: str
    language: str
    ask: str
    command: Json | None = None
    start: str | None = None
    elsewhere: str | None = None
    right: Edit | None = None
    also_right: Edit | None = Field(None, alias="or")

    @property
    def kind(self) -> Kind:
        return "command" if self.command else "reward"

    def right_graphs(self, scope: Scope) -> list[Graph]:
        """Empty where the right answer is a question."""
        base = named_graph(self.elsewhere or self.start, scope)
        return [edit.applied_to(base, scope) for edit in (self.right, self.also_right) if edit]


def named_graph(name: str | None, scope: Scope) -> Graph:
    empty = Graph(kind=scope.kind)
    return Edit(**_read("graphs")[name]).applied_to(empty, scope) if name else empty


def all_cases() -> list[Case]:
    return [Case(**case, group=group) for group in GROUPS for case in _read(group)]


@cache
def _read(name: str) -> Any:
    return yaml.safe_load((FOLDER / f"{name}.yaml").read_text(encoding="utf-8"))
