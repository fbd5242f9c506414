"""Work that was pending in a backup may have been done since, so a restore holds it for an admin to send or drop.

An app says what it does at a restore in its `restores.py`: `on_restore` lists functions, and `held` kinds of work.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from tomori.core.offers import collect
from tomori.core.text import Label
from tomori.servers.models import Server
from tomori.servers.snapshot import Snapshot, snapshot_of

MAX_LISTED = 100


@dataclass(frozen=True)
class HeldItem:
    id: int
    text: str
    due_at: datetime | None


@dataclass(frozen=True)
class HeldKind:
    """`send` and `drop` return how many rows they changed."""

    name: str
    label: Label
    rows: Callable[[Server], QuerySet[Any]]
    describe: Callable[[QuerySet[Any], Snapshot], Iterable[HeldItem]]
    send: Callable[[QuerySet[Any]], int]
    drop: Callable[[QuerySet[Any]], int]


def held_kinds() -> dict[str, HeldKind]:
    return {kind.name: kind for kind in collect("restores", "held")}


@transaction.atomic
def hold_pending_work() -> None:
    for step in collect("restores", "on_restore"):
        step()


def count_held(server: Server) -> int:
    return sum(kind.rows(server).count() for kind in held_kinds().values())


def held_summary(server: Server) -> list[dict[str, Any]]:
    snapshot = snapshot_of(server)
    return [
        {"kind": kind, "count": count, "items": list(kind.describe(kind.rows(server)[:MAX_LISTED], snapshot))}
        for kind in held_kinds().values()
        if (count := kind.rows(server).count())
    ]
