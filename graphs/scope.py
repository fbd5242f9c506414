from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from graphs.document import Kind
from tomori.servers.permissions import HOLDS_MESSAGES
from tomori.servers.snapshot import Snapshot


@dataclass(frozen=True)
class Scope:
    """What a graph is checked against: its server as it is now, and the options of its command."""

    snapshot: Snapshot
    kind: Kind
    # Placeholders beyond those of the triggers, each with what it holds.
    variables: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def role_names(self) -> dict[int, str]:
        return {role.pk: role.name for role in self.snapshot.roles.values() if not role.deleted}

    @cached_property
    def channel_names(self) -> dict[int, str]:
        return {each.pk: each.name for each in self.snapshot.live_channels() if each.type in HOLDS_MESSAGES}

    def parents_of(self, channel_id: int | None) -> tuple[int, ...]:
        channel = self.snapshot.channels.get(channel_id or 0)
        return (channel.parent_id, *self.parents_of(channel.parent_id)) if channel and channel.parent_id else ()
