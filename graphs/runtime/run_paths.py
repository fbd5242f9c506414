"""A run stores its steps in the order in which they ran. This finds the separate paths among them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from graphs.document.graph import Graph, Link
from graphs.document.scope import Scope
from graphs.engine.narration import port_in_words, stop_in_words
from graphs.language.catalogue import Loop, card_types

Steps = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Stop:
    card: str
    name: str
    port: str
    answer: str
    # Where it begins a loop's item, or follows the loop.
    heading: str = ""


@dataclass(frozen=True)
class Path:
    # The card of an earlier path from which this one leads on. None if it starts at a trigger.
    branches_from: Stop | None
    stops: list[Stop] = field(default_factory=list)


def item_of(iteration: str) -> str:
    """The item's place: "2", or "2.1" in a loop within a loop."""
    return ".".join(each.rpartition(":")[2] for each in iteration.split("/"))


def paths_in(graph: Graph, steps: Steps, scope: Scope) -> list[Path]:
    """A loop's items stay on one path, each under its heading."""
    paths: list[Path] = []
    # By card: the latest stop that leads to it.
    sources: dict[str, Stop] = {}
    previous, previous_iteration = None, ""
    for card, port, *rest in steps:
        iteration, source, heading = "".join(rest), sources.get(card), ""
        follows_a_loop = source is not None and _is_loop(graph, source.card) and iteration != previous_iteration
        if iteration != previous_iteration and (iteration or follows_a_loop):
            heading = _("Item %(number)s") % {"number": item_of(iteration)} if iteration else _("After the loop")
        if source is None or not (source is previous or follows_a_loop):
            paths.append(Path(source))
        previous = Stop(card, stop_in_words(graph.by_id[card], scope), port, port_in_words(port), heading)
        previous_iteration = iteration
        paths[-1].stops.append(previous)
        taken = (port, "each") if _is_loop(graph, card) else (port,)
        sources |= {link.to: previous for link in graph.links_from[card] if link.port in taken}
    return paths


def _is_loop(graph: Graph, card: str) -> bool:
    return issubclass(card_types()[graph.by_id[card].type], Loop)


def links_taken(graph: Graph, steps: Steps) -> list[Link]:
    left_by = {(card, port) for card, port, *_rest in steps}
    loops = {each.rpartition(":")[0] for _card, _port, *rest in steps for each in "".join(rest).split("/")}
    left_by |= {(loop, "each") for loop in loops}
    ran = {card for card, *_rest in steps}
    return [link for link in graph.links if (link.source, link.port) in left_by and link.to in ran]
