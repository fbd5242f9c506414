"""Edits to a graph. Whatever they do not name stays exactly as it was."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from graphs.document.graph import Card, Graph, Json, Link, Name, Part
from graphs.document.problems import InvalidGraph, Problem
from graphs.document.scope import Scope
from graphs.engine.cleaning import clean_fields, clean_graph
from graphs.engine.matching import SAME_PLACE_OR_ID, match_cards
from tomori.core.text import shorten

MAX_OPERATIONS = 200


class Edit(Part):
    # Models add remarks and ids of their own, which mean nothing to us.
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)


class AddCard(Edit):
    op: Literal["add_card"]
    ref: Name | None = None
    type: Name
    fields: Json | None = None


class SetFields(Edit):
    op: Literal["set_fields"]
    card: Name
    fields: Json


class Relink(Edit):
    op: Literal["connect", "disconnect"]
    source: Name = Field(alias="from")
    port: Name = "next"
    to: Name


class RemoveCard(Edit):
    op: Literal["remove_card"]
    card: Name


Operation = Annotated[AddCard | SetFields | Relink | RemoveCard, Field(discriminator="op")]
_OPERATIONS = TypeAdapter(list[Operation])


def read_operations(data: Any) -> list[Operation]:
    if isinstance(data, list) and len(data) > MAX_OPERATIONS:
        raise InvalidGraph(
            [Problem("too_large", _("A proposal may have at most %(limit)d operations.") % {"limit": MAX_OPERATIONS})]
        )
    try:
        return _OPERATIONS.validate_python(data)
    except ValidationError as error:
        places = (("operations", *each["loc"], each["msg"]) for each in error.errors()[:20])
        raise InvalidGraph(
            [Problem("malformed", shorten(f"{'.'.join(map(str, at))}: {why}.", 300)) for *at, why in places]
        ) from None


class Editing:
    """A graph while operations are applied to it. `refs` maps the names of new cards to the ids that we gave them."""

    def __init__(self, graph: Graph, scope: Scope, *, highest_number: int = 0) -> None:
        self.original, self.scope = graph, scope
        self.cards, self.links = dict(graph.by_id), list(graph.links)
        self.known_ids = set(graph.by_id)
        self.number = max(highest_number, graph.highest_card_number())
        self.refs: dict[str, str] = {}
        self.problems: list[Problem] = []

    @property
    def graph(self) -> Graph:
        return self.original.with_parts(self.cards.values(), self.links)

    def apply(self, operations: Sequence[Operation]) -> "Editing":
        # New cards come first, so that a link may be written before the card that it leads to.
        for addition in operations:
            if isinstance(addition, AddCard):
                self.add(addition)
        for operation in operations:
            if isinstance(operation, SetFields):
                self.set_fields(operation)
            elif isinstance(operation, Relink):
                self.relink(operation)
            elif isinstance(operation, RemoveCard):
                self.remove(operation)
        return self

    def rebuild(self, wanted: Graph, *, live: Graph | None = None) -> "Editing":
        """A card that is recognised keeps its id and place, even one of `live`'s that was removed on screen."""
        wanted = clean_graph(wanted, self.scope)
        old, self.cards, self.known_ids = self.cards, {}, set()
        kept = {name: old[card_id] for name, card_id in match_cards(wanted, self.original, SAME_PLACE_OR_ID).items()}
        if live and live.by_id.keys() - old.keys():
            matches = match_cards(wanted, live).items()
            kept = {name: live.by_id[card_id] for name, card_id in matches if card_id not in old} | kept
        for card in wanted.cards:
            if same := kept.get(card.id):
                self.cards[same.id] = same.model_copy(update={"fields": card.fields})
            self.refs[card.id] = same.id if same else self.new_card(card.type, card.fields)
        self.links = list(dict.fromkeys(filter(None, map(self.resolved, wanted.links))))
        return self

    def new_card(self, type_name: str, fields: Json) -> str:
        self.number += 1
        card = Card(
            id=f"c{self.number}",
            type=type_name,
            fields={key: value for key, value in fields.items() if value is not None},
        )
        self.cards[card.id] = card
        return card.id

    def add(self, operation: AddCard) -> None:
        card_id = self.new_card(operation.type, clean_fields(operation.type, operation.fields or {}, self.scope))
        if operation.ref in self.refs:
            self.problems.append(
                Problem("duplicate_ref", _("Two new cards are called “%(ref)s”.") % {"ref": operation.ref})
            )
        elif operation.ref:
            self.refs[operation.ref] = card_id

    def find(self, name: str) -> Card | None:
        card_id = self.refs.get(name, name)
        # The model cannot know the ids of the cards that it adds, so a lucky guess at one is no reference.
        if card_id in self.cards and (name in self.refs or name in self.known_ids):
            return self.cards[card_id]
        self.problems.append(
            Problem("missing_card", _("The card “%(card)s” is not in the graph.") % {"card": name}, name)
        )
        return None

    def set_fields(self, operation: SetFields) -> None:
        if card := self.find(operation.card):
            changes = clean_fields(card.type, operation.fields, self.scope)
            fields = {
                key: value for key, value in (card.fields | changes).items() if value is not None or key not in changes
            }
            self.cards[card.id] = card.model_copy(update={"fields": fields})

    def resolved(self, named: Link | Relink) -> Link | None:
        source, target = self.find(named.source), self.find(named.to)
        return Link(source=source.id, port=named.port, to=target.id) if source and target else None

    def relink(self, operation: Relink) -> None:
        if (link := self.resolved(operation)) is None:
            return
        if operation.op == "connect":
            self.links += [] if link in self.links else [link]
        elif link in self.links:
            self.links.remove(link)
        elif link not in self.original.links:
            message = _("There is no link from its port “%(port)s” to %(card)s.") % {"port": link.port, "card": link.to}
            self.problems.append(Problem("missing_link", message, link.source))

    def remove(self, operation: RemoveCard) -> None:
        if card := self.find(operation.card):
            del self.cards[card.id]
            self.links = [link for link in self.links if card.id not in (link.source, link.to)]
