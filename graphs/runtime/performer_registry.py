"""How an app tells live runs how to carry out its effects: in its `performers.py`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from graphs.language.effects import Effect
from graphs.language.events import INTERACTIONS, Event, Iteration
from graphs.language.value_effects import Failure
from graphs.models import GraphRun
from tomori.core.offers import import_offered
from tomori.discord.events import Member
from tomori.discord.models import OutboxItem
from tomori.servers.configuration import Configuration
from tomori.servers.models import Server


@dataclass(frozen=True)
class EffectContext:
    """`key` is unique to this effect of this run."""

    key: str
    configuration: Configuration
    event: Event
    run: GraphRun
    card: str
    # When the run was due, which after an outage is earlier than now.
    at: datetime
    # Whom the effect is about.
    member: Member
    iteration: Iteration
    is_after_wait: bool
    # Of a "once" card: shadow mode withholds its whole reward.
    is_unpaid: bool

    @property
    def server(self) -> Server:
        return self.configuration.server

    @property
    def can_answer(self) -> bool:
        """Discord is waiting for the answer to a command or a press."""
        return self.event.kind in INTERACTIONS and not self.is_after_wait

    @property
    def reason(self) -> str:
        """For Discord's audit log."""
        return f"Tomori: {self.event.kind}"


@dataclass(frozen=True)
class Outcome:
    delivery: OutboxItem | None = None
    caused: Sequence[Event] = ()
    skipped: str = ""
    # Whoever answers the interaction carries it out.
    is_answer: bool = False


E = TypeVar("E", bound=Effect)
Performer = Callable[[E, EffectContext], Outcome]

_performers: dict[type[Effect], Performer[Any]] = {}


def performs(kind: type[E]) -> Callable[[Performer[E]], Performer[E]]:
    def register(performer: Performer[E]) -> Performer[E]:
        _performers[kind] = performer
        return performer

    return register


def perform(effect: Effect, context: EffectContext) -> Outcome:
    import_offered("performers")
    return _performers[type(effect)](effect, context)


def effect_kinds() -> dict[str, type[Effect]]:
    import_offered("performers")
    return {kind.name: kind for kind in _performers} | {Failure.name: Failure}
