"""How an app tells live runs what it knows, and how to carry out its effects: in its `performers.py`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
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
FactFinder = Callable[[Server, int], Mapping[str, Any]]

_performers: dict[type[Effect], Performer[Any]] = {}
_fact_finders: list[FactFinder] = []


def performs(kind: type[E]) -> Callable[[Performer[E]], Performer[E]]:
    def register(performer: Performer[E]) -> Performer[E]:
        _performers[kind] = performer
        return performer

    return register


def finds_facts(finder: FactFinder) -> FactFinder:
    """The finder gets a server and an account id, and returns some of the attributes of `Facts`."""
    _fact_finders.append(finder)
    return finder


def perform(effect: Effect, occasion: Occasion) -> Outcome:
    discover("performers")
    return _performers[type(effect)](effect, occasion)


def effect_kinds() -> dict[str, type[Effect]]:
    discover("performers")
    return {kind.__name__: kind for kind in _performers}


def facts_about(server: Server, account_id: int) -> dict[str, Any]:
    discover("performers")
    return {name: value for find in _fact_finders for name, value in find(server, account_id).items()}
