"""Reads the evaluation's requests. Each has a right answer, against which the model's answer is judged."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, Field

from graphs.document.graph import Graph, Json, Kind
from graphs.document.scope import Scope
from graphs.document.values import ValueType
from graphs.engine.operations import Editing, read_operations

FOLDER = Path(__file__).parent / "requests"
GROUPS = ("new", "edit", "command", "copy", "question", "events", "conversation", "page", "discord")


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


class CaseEvent(BaseModel):
    """One of several events in a row. With neither `writes` nor `uses`, only time passes, and schedules come due."""

    model_config = ConfigDict(extra="forbid")

    # The time since the event before.
    later: str = "1m"
    by: str = "Alex"
    writes: str | None = None
    # The command's options.
    uses: Json | None = None
    # By member, the numbers that they have by then: "xp", and the server's values.
    having: dict[str, dict[str, int]] = {}
    # How often the event is repeated, from the lowest roll to the highest. All the results are compared together.
    times: int = 1
    # The request leaves open what is said here, so only what changes is compared.
    any_words: bool = False


class Case(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    group: str
    language: str
    ask: str
    # What is asked first, in the same conversation. Each proposal is applied before the next request.
    earlier: list[str] = []
    command: Json | None = None
    start: str | None = None
    elsewhere: str | None = None
    right: Edit | None = None
    also_right: Edit | None = Field(None, alias="or")
    # If there are events, a graph is judged by their results and not at its boundaries.
    events: list[CaseEvent] = []
    # The values that the server already has.
    values: dict[str, ValueType] = {}
    timezone: str = "UTC"
    # The right answer changes nothing, and suggests one of these.
    pages: list[str] = []

    @property
    def kind(self) -> Kind:
        return "command" if self.command else "reward"

    def right_graphs(self, scope: Scope) -> list[Graph]:
        """Empty where the right answer is a question or another page."""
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
