"""A graph as it is stored, exported and sent over the API. This checks its shape; validation/ checks its sense."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from graphs.document.problems import InvalidGraph, Problem
from tomori.core.text import grouped, shorten

MAX_CARDS = 500
MAX_LINKS = 2000
MAX_NOTES = 100
MAX_GROUPS = 100
MAX_NOTE_CHARACTERS = 1000
MAX_GROUP_NAME_CHARACTERS = 80

Json = dict[str, Any]
Kind = Literal["reward", "command"]
Name = Annotated[str, StringConstraints(min_length=1, max_length=64)]
Coordinate = Annotated[int, Field(strict=True, ge=-(10**9), le=10**9)] | Annotated[float, Field(ge=-1e9, le=1e9)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", validate_by_name=True)


class Position(Part):
    x: Coordinate
    y: Coordinate


class Card(Part):
    id: Name
    type: Name
    fields: Json = {}
    position: Position | None = None

    def as_json(self) -> Json:
        return self.model_dump(exclude={"position"} if self.position is None else None)


class Link(Part):
    source: Name = Field(alias="from")
    port: Name = "next"
    to: Name

    def as_json(self) -> Json:
        return {"from": self.source, "port": self.port, "to": self.to}


class Note(Part):
    id: Name
    text: Annotated[str, StringConstraints(max_length=MAX_NOTE_CHARACTERS)] = ""
    position: Position | None = None


class Group(Part):
    """A named frame, drawn around its cards wherever they are."""

    id: Name
    name: Annotated[str, StringConstraints(max_length=MAX_GROUP_NAME_CHARACTERS)] = ""
    cards: tuple[Name, ...] = Field(max_length=MAX_CARDS)


class Graph(Part):
    format: Literal[1] = 1
    kind: Kind
    cards: tuple[Card, ...] = ()
    links: tuple[Link, ...] = ()
    # For the people who read the canvas. Neither the runner nor the model sees them.
    notes: tuple[Note, ...] = ()
    groups: tuple[Group, ...] = ()

    @cached_property
    def by_id(self) -> dict[str, Card]:
        return {card.id: card for card in self.cards}

    @cached_property
    def links_from(self) -> dict[str, list[Link]]:
        """In the order in which they run, for every card, and only those that end at a card."""
        outgoing: dict[str, list[Link]] = {card.id: [] for card in self.cards}
        for link in self.links:
            if link.source in outgoing and link.to in outgoing:
                outgoing[link.source].append(link)
        return outgoing

    def reached_from(self, starts: Iterable[str]) -> set[str]:
        """These cards, and all that follow them."""
        return _closure(starts, lambda card_id: [link.to for link in self.links_from[card_id]])

    def leading_to(self, ends: Iterable[str]) -> set[str]:
        """These cards, and all that lead to them."""
        sources: dict[str, list[str]] = {card.id: [] for card in self.cards}
        for link in chain.from_iterable(self.links_from.values()):
            sources[link.to].append(link.source)
        return _closure(ends, sources.__getitem__)

    @cached_property
    def in_order(self) -> list[str] | None:
        """Each card before those that it leads to. None if there is a cycle."""
        following = {card: [link.to for link in links] for card, links in self.links_from.items()}
        try:
            return list(TopologicalSorter(following).static_order())[::-1]
        except CycleError:
            return None

    def renamed(self, ids: Mapping[str, str]) -> "Graph":
        groups = tuple(
            group.model_copy(update={"cards": tuple(ids.get(each, each) for each in group.cards)})
            for group in self.groups
        )
        return Graph(kind=self.kind, notes=self.notes, groups=groups).with_parts(
            (card.model_copy(update={"id": ids.get(card.id, card.id)}) for card in self.cards),
            (
                each.model_copy(update={"source": ids.get(each.source, each.source), "to": ids.get(each.to, each.to)})
                for each in self.links
            ),
        )

    def with_parts(self, cards: Iterable[Card], links: Iterable[Link]) -> "Graph":
        """The notes stay, and so does each group that still has a card."""
        cards = tuple(cards)
        groups = tuple(_groups_among(self.groups, cards)) if self.groups else ()
        return Graph(kind=self.kind, cards=cards, links=tuple(links), notes=self.notes, groups=groups)

    def highest_card_number(self) -> int:
        return max((int(card.id[1:]) for card in self.cards if re.fullmatch(r"c[0-9]{1,9}", card.id)), default=0)

    def as_json(self) -> Json:
        cards, links = [card.as_json() for card in self.cards], [link.as_json() for link in self.links]
        document = {"format": self.format, "kind": self.kind, "cards": cards, "links": links}
        for name, parts in (("notes", self.notes), ("groups", self.groups)):
            if parts:
                document[name] = [part.model_dump(mode="json", exclude_none=True) for part in parts]
        return document


def _groups_among(groups: Iterable[Group], cards: Iterable[Card]) -> Iterator[Group]:
    """A card is in one group at most: the first that names it."""
    free = {card.id for card in cards}
    for group in groups:
        if members := tuple(each for each in dict.fromkeys(group.cards) if each in free):
            free.difference_update(members)
            yield group.model_copy(update={"cards": members})


def _closure(starts: Iterable[str], neighbours: Callable[[str], list[str]]) -> set[str]:
    reached, waiting = set(), list(starts)
    while waiting:
        if (card_id := waiting.pop()) not in reached:
            reached.add(card_id)
            waiting += neighbours(card_id)
    return reached


def read_graph(data: Any) -> Graph:
    """Raises `InvalidGraph`, naming the card and the part that is malformed."""
    if not isinstance(data, dict) or "cards" not in data:
        raise InvalidGraph([Problem("malformed", _("A graph is an object with “kind”, “cards” and “links”."))])
    parts = map(data.get, ("cards", "links", "notes", "groups"))
    cards, links, notes, groups = (len(part) if isinstance(part, list) else 0 for part in parts)
    if problems := size_problems(cards, links):
        raise InvalidGraph(problems)
    if notes > MAX_NOTES or groups > MAX_GROUPS:
        message = _("A graph may have at most %(notes)d notes and %(groups)d groups.")
        raise InvalidGraph([Problem("too_large", message % {"notes": MAX_NOTES, "groups": MAX_GROUPS})])
    try:
        # A command's export has its options beside the graph's own parts.
        graph = Graph.model_validate({name: part for name, part in data.items() if name != "options"})
    except ValidationError as error:
        raise InvalidGraph([_malformed(data, detail) for detail in error.errors()[:20]]) from None
    if repeated := [card.id for card in graph.cards if graph.by_id[card.id] is not card]:
        raise InvalidGraph([Problem("duplicate_id", _("Two cards have this id."), card_id) for card_id in repeated])
    if any(len({part.id for part in each}) < len(each) for each in (graph.notes, graph.groups)):
        raise InvalidGraph([Problem("duplicate_id", _("Two notes or two groups have the same id."))])
    return graph


def size_problems(cards: int, links: int) -> list[Problem]:
    if cards <= MAX_CARDS and links <= MAX_LINKS:
        return []
    message = _("A graph may have at most %(cards)d cards and %(links)s links.")
    return [Problem("too_large", message % {"cards": MAX_CARDS, "links": grouped(MAX_LINKS)})]


def _malformed(data: Json, error: ErrorDetails) -> Problem:
    place = error["loc"]
    card = data["cards"][place[1]] if place[0] == "cards" and len(place) > 2 else {}
    card_id = shorten(card["id"], 64) if isinstance(card.get("id"), str) else None
    message = f"{shorten('.'.join(map(str, place)), 80)}: {error['msg']}."
    return Problem("malformed", message, card_id, shorten(str(place[2]), 64) if card else None)
