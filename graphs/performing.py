"""How an app tells live runs how to carry out its effects: in its `performers.py`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from graphs.effects import Effect
from graphs.events import Event
from graphs.models import GraphRun
from tomori.discord.models import Effect as Delivery
from tomori.discovery import discover
from tomori.servers.models import Server


@dataclass(frozen=True)
class Occasion:
    """`key` is unique to this effect of this run."""

    key: str
    server: Server
    event: Event
    run: GraphRun
    card: str
    # When the run was due, which after an outage is earlier than now.
    at: datetime

    @property
    def reason(self) -> str:
        """For Discord's audit log."""
        return f"Tomori: {self.event.kind}"


@dataclass(frozen=True)
class Outcome:
    delivery: Delivery | None = None
    caused: Sequence[Event] = ()
    skipped: str = ""


E = TypeVar("E", bound=Effect)
Performer = Callable[[E, Occasion], Outcome]

_performers: dict[type[Effect], Performer[Any]] = {}


def performs(kind: type[E]) -> Callable[[Performer[E]], Performer[E]]:
    def register(performer: Performer[E]) -> Performer[E]:
        _performers[kind] = performer
        return performer

    return register


def perform(effect: Effect, occasion: Occasion) -> Outcome:
    discover("performers")
    return _performers[type(effect)](effect, occasion)


def effect_kinds() -> dict[str, type[Effect]]:
    discover("performers")
    return {kind.name: kind for kind in _performers}
