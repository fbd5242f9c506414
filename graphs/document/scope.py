from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from graphs.document.command_rules import CommandRules
from graphs.document.curves import MEE6, Curve
from graphs.document.graph import Graph, Kind
from graphs.document.values import ValueType
from tomori.servers.permissions import HOLDS_MESSAGES
from tomori.servers.snapshot import Snapshot


def id_across_graphs(graph_id: int, card_id: str) -> str:
    """Cards of different graphs have the same ids, and a preview keeps rolls and counts by id."""
    return f"{graph_id}/{card_id}"


@dataclass(frozen=True)
class Scope:
    """What a graph is checked against: its server as it is now, and the options of its command."""

    snapshot: Snapshot
    kind: Kind
    # Placeholders beyond those of the triggers, each with what it holds.
    variables: Mapping[str, str] = field(default_factory=dict)
    curve: Curve = MEE6
    command: CommandRules = field(default_factory=CommandRules)
    # The server's other graphs that a level-up runs before this one, and after it. Their cards have `id_across_graphs`.
    graphs_before: Sequence[Graph] = ()
    graphs_after: Sequence[Graph] = ()
    # The server's stored values, such as "member.points", whose type this graph cannot change.
    value_types: Mapping[str, ValueType] = field(default_factory=dict)

    def level_graphs(self, own: Graph) -> list[Graph]:
        """All that a level-up runs, in order, with this as the graph in question."""
        return [*self.graphs_before, own, *self.graphs_after]

    @cached_property
    def role_names(self) -> dict[int, str]:
        return {role.pk: role.name for role in self.snapshot.roles.values() if not role.deleted}

    @cached_property
    def channel_names(self) -> dict[int, str]:
        return {each.pk: each.name for each in self.snapshot.live_channels() if each.type in HOLDS_MESSAGES}
