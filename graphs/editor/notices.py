"""Reasons why a valid graph would still do nothing, such as levels being off. Apps list them in `notices.py`."""

from dataclasses import asdict, dataclass

from graphs.document.graph import Graph, Json
from graphs.models import SavedGraph
from tomori.core.offers import collect


@dataclass(frozen=True)
class Notice:
    """Its button sends `patch` to `url`."""

    text: str
    button: str
    url: str
    patch: Json


def notices_for(saved: SavedGraph, graph: Graph) -> list[Json]:
    return [asdict(notice) for find in collect("notices", "finders") if (notice := find(saved, graph))]
