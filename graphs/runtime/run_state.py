"""How an event's values, a run's path and its own values are stored while it waits."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from typing import Any

from graphs.document.graph import Json
from graphs.document.values import Mention, Typed, ValueType, from_json, to_json, type_of_value
from graphs.engine.runner import CardRun, Progress
from graphs.language.events import SPEAKER_NAME, Event, Iteration
from graphs.models import GraphRun
from tomori.discord.events import Member


def stored_event_values(event: Event) -> Json:
    def storable(value: Any) -> Any:
        if isinstance(value, datetime | timedelta | tuple):
            return None if value == () else [type_of_value(value), to_json(value)]
        value = Mention.of(ValueType.MEMBER, value.id, value.name) if isinstance(value, Member) else value
        return asdict(value) if isinstance(value, Mention) else value

    return {name: storable(value) for name, value in event.values.items()}


def loaded_event_values(stored: Json) -> dict[str, Any]:
    def loaded(value: Any) -> Any:
        if isinstance(value, list):
            return from_json(ValueType(value[0]), value[1])
        return Mention(**value) if isinstance(value, dict) else value

    return {name: loaded(value) for name, value in stored.items()}


def with_speakers_name(event: Event) -> Event:
    """What a PluralKit member said goes by their name. Roles, XP and limits stay with the account."""
    name = event.values.get(SPEAKER_NAME)
    return replace(event, member=replace(event.member, name=name)) if name else event


def stored_scratch(values: Mapping[str, Typed]) -> Json:
    return {name: [each.type, to_json(each.value)] for name, each in values.items()}


def _loaded_scratch(stored: Json) -> dict[str, Typed]:
    return {name: Typed(ValueType(kind), from_json(ValueType(kind), value)) for name, (kind, value) in stored.items()}


def stored_iteration(iteration: Iteration) -> Json:
    if not (iteration.key or iteration.values):
        return {}
    return {
        "key": iteration.key,
        "values": stored_scratch(iteration.values),
        "scratch": stored_scratch(iteration.scratch),
    }


def loaded_iteration(stored: Json) -> Iteration:
    if not stored:
        return Iteration()
    return Iteration(stored["key"], _loaded_scratch(stored["values"]), _loaded_scratch(stored["scratch"]))


def stored_path(path: list[CardRun]) -> list[list[str]]:
    """Each step is a card and its port, and within a loop the iteration too."""
    return [[ran.card, ran.port, *filter(None, [ran.iteration.key])] for ran in path]


def progress_of(run: GraphRun) -> Progress:
    return Progress({(card, "".join(iteration)) for card, _port, *iteration in run.path}, _loaded_scratch(run.scratch))
