"""What starts a run, and what a card may know while it runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from random import Random
from typing import Any

from tomori.discord.events import Member


@dataclass(frozen=True)
class Event:
    """`values` fill the placeholders that its trigger supplies."""

    kind: str
    member: Member
    values: Mapping[str, Any] = field(default_factory=dict)
    channel_id: int | None = None


@dataclass(frozen=True)
class Facts:
    """Everything else that a run depends on, clock and dice included, so that the runner reads nothing itself."""

    server_name: str
    now: datetime
    dice: Random
    level: int = 0
    xp: int = 0


@dataclass(frozen=True)
class Situation:
    event: Event
    facts: Facts

    @property
    def member(self) -> Member:
        return self.event.member
