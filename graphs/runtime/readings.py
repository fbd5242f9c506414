"""Which of the values that a run's cards read or computed are kept, and whose data each one is."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from graphs.document.graph import Json
from graphs.document.values import Typed, ValueType, to_json, type_of_value
from graphs.engine.runner import Step
from graphs.language.events import Notes
from graphs.language.names import OF_THE_MEMBER, mention_of
from graphs.models import GraphRun, MemberReadings
from tomori.core.text import shorten
from tomori.discord.events import Member

MAX_STEPS_KEPT = 100
MAX_ITEMS_OF_A_LOOP = 5
MAX_READINGS_A_STEP = 8
MAX_CHARACTERS = 200
MAX_ITEMS_OF_A_LIST = 5
MAX_CHARACTERS_AN_ITEM = 50


@dataclass
class KeptReadings:
    own: list[Json] = field(default_factory=list)
    general: list[Json] = field(default_factory=list)
    # By account id.
    others: dict[int, list[Json]] = field(default_factory=dict)


def kept_readings(notes: Notes, path: Sequence[Sequence[str]], account_id: int, *, keeps_text: bool) -> KeptReadings:
    """`path` is the whole run's, so that waits do not raise the limits.

    A run that has read a message keeps no text, since any text may have been made from that message.
    """
    kept, noted = KeptReadings(), notes.readings or {}
    for card, iteration in _steps_to_keep(path) if noted else ():
        for place, (source, reading) in enumerate(noted.get((card, iteration), {}).items()):
            is_withheld = not keeps_text and reading.value.type.item == ValueType.TEXT
            stored = {"card": card, "iteration": iteration, "place": place, "source": shorten(source, MAX_CHARACTERS)}
            stored |= {"withheld": True} if is_withheld else kept_value(reading.value)
            owner = reading.owner.id if reading.owner else account_id if _is_of_the_member(source) else 0
            for other in {owner, *members_in(stored)} - {0, account_id}:
                kept.others.setdefault(other, [])
            # A formula's result is the last thing that its card notes, and says most.
            if place < MAX_READINGS_A_STEP - 1 or place == len(noted[card, iteration]) - 1:
                (kept.general if not owner else kept.own if owner == account_id else kept.others[owner]).append(stored)
    return kept


def _is_of_the_member(source: str) -> bool:
    return source.partition(".")[0] in OF_THE_MEMBER


def _steps_to_keep(path: Sequence[Sequence[str]]) -> list[Step]:
    """A step that failed has no port, and is kept wherever it is."""

    def early_ones() -> Iterator[Step]:
        passes = Counter[str]()
        for card, _port, *iteration in path:
            passes[card] += 1
            if passes[card] <= MAX_ITEMS_OF_A_LOOP:
                yield card, "".join(iteration)

    failed = [(card, "".join(iteration)) for card, port, *iteration in path[-1:] if not port]
    return list(dict.fromkeys([*islice(early_ones(), MAX_STEPS_KEPT), *failed]))


def kept_value(typed: Typed) -> Json:
    """A member is kept by id alone. `more` counts the items of a list that were left out."""
    value = to_json(typed.value[:MAX_ITEMS_OF_A_LIST] if isinstance(typed.value, tuple) else typed.value)
    if not isinstance(value, list):
        return {"type": typed.type.value, "value": _cut(value, MAX_CHARACTERS)}
    items = [_cut(each, MAX_CHARACTERS_AN_ITEM) for each in value]
    return {"type": typed.type.value, "value": items, "more": len(typed.value) - len(items)}


def _cut(value: Any, characters: int) -> Any:
    return shorten(value, characters) if isinstance(value, str) else value


def kept_options(values: Mapping[str, Any]) -> list[Json]:
    """A command's options or a form's answers, in the form of readings. Those left empty are left out."""
    given = {name: mention_of(each) if isinstance(each, Member) else each for name, each in values.items()}
    return [
        {"source": name, **kept_value(Typed(type_of_value(each), each))}
        for name, each in given.items()
        if each not in ("", None, ())
    ]


def members_in(stored: Json) -> list[int]:
    if stored.get("type") not in (ValueType.MEMBER, ValueType.MEMBER_LIST) or not stored["value"]:
        return []
    return [int(each) for each in (stored["value"] if isinstance(stored["value"], list) else [stored["value"]])]


def forget_runs_of(rows: QuerySet[MemberReadings]) -> None:
    """Every reading of those runs goes, since any of them may have been computed from this member's."""
    GraphRun.objects.filter(pk__in=rows.values("run")).update(own_readings=[], readings=[])
    MemberReadings.objects.filter(run__in=rows.values("run")).delete()
