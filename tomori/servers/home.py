"""A server's home page. Each app adds its part in its `home_page.py`, as lists of functions that take a `Snapshot`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Any

from django.utils import timezone

from tomori.core.offers import collect
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of

DAYS_OF_ACTIVITY = 7
MAX_NAMED = 5


@dataclass(frozen=True)
class Trouble:
    """`text` says what is wrong and how to fix it, and the link leads to where that is done."""

    text: str
    link: str = ""
    url: str = ""
    tone: str = "error"


@dataclass(frozen=True)
class Feature:
    name: str
    is_on: bool
    detail: str
    url: str


@dataclass(frozen=True)
class Figure:
    label: str
    count: int


@dataclass(frozen=True)
class SetupStep:
    title: str
    text: str
    done: bool
    url: str


def first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:MAX_NAMED]) + ("…" if names[MAX_NAMED:] else "")


def activity_begins() -> datetime:
    """Days are UTC, and today is the last."""
    return datetime.combine(timezone.now().date() - timedelta(days=DAYS_OF_ACTIVITY - 1), time(), UTC)


def home_of(server: Server) -> dict[str, Any]:
    snapshot = snapshot_of(server)
    parts = {
        name: [each for find in collect("home_page", name) for each in find(snapshot)]
        for name in ("troubles", "features", "figures", "steps")
    }
    return {**parts, "next_step": next((step for step in parts["steps"] if not step.done), None)}
