"""What differs between two graphs, apart from where their cards are drawn."""

from dataclasses import dataclass

from graphs.document.fields import is_blank
from graphs.document.graph import Card, Graph, Json, Link
from graphs.document.scope import Scope
from graphs.language.catalogue import card_types


@dataclass(frozen=True)
class Diff:
    added: list[Card]
    changed: list[tuple[Card, Card]]
    removed: list[Card]
    added_links: list[Link]
    removed_links: list[Link]
    # Cards whose links now run in another order.
    reordered: list[Card]

    def __bool__(self) -> bool:
        return any(vars(self).values())


def compare(old: Graph, new: Graph) -> Diff:
    kept = {card.id for card in new.cards if card.id in old.by_id and old.by_id[card.id].type == card.type}
    shared = set(old.links) & set(new.links)

    def order(graph: Graph, card_id: str) -> list[Link]:
        return sorted((link for link in graph.links_from[card_id] if link in shared), key=lambda link: link.port)

    return Diff(
        added=[card for card in new.cards if card.id not in kept],
        changed=[
            (old.by_id[card.id], card)
            for card in new.cards
            if card.id in kept and filled_fields(old.by_id[card.id]) != filled_fields(card)
        ],
        removed=[card for card in old.cards if card.id not in kept],
        added_links=[link for link in new.links if link not in shared],
        removed_links=[link for link in old.links if link not in shared],
        reordered=[card for card in new.cards if card.id in kept and order(old, card.id) != order(new, card.id)],
    )


def split_edits(live: Graph, screen: Graph, result: Graph) -> tuple[Diff, Diff]:
    """The edits from `live` to `screen` that are still there in `result`, and those that are not."""
    edits, links = compare(live, screen), set(result.links)
    reordered_again = {card.id for card in compare(screen, result).reordered} if edits.reordered else set()

    def part(*, kept: bool) -> Diff:
        changed = [(old, _with_some_changes(old, new, result.by_id.get(new.id), kept)) for old, new in edits.changed]
        return Diff(
            added=[result.by_id.get(card.id, card) for card in edits.added if _is_in(result, card) == kept],
            changed=[(old, new) for old, new in changed if filled_fields(old) != filled_fields(new)],
            removed=[card for card in edits.removed if _is_in(result, card) != kept],
            added_links=[link for link in edits.added_links if (link in links) == kept],
            removed_links=[link for link in edits.removed_links if (link in links) != kept],
            reordered=[
                card for card in edits.reordered if (_is_in(result, card) and card.id not in reordered_again) == kept
            ],
        )

    return part(kept=True), part(kept=False)


def _is_in(graph: Graph, card: Card) -> bool:
    return card.id in graph.by_id and graph.by_id[card.id].type == card.type


def _with_some_changes(old: Card, new: Card, final: Card | None, kept: bool) -> Card:
    """`old`, with those of `new`'s values that `final` has too, or else with those that it does not have."""
    before, after = filled_fields(old), filled_fields(new)
    same = {name for name in before | after if final and filled_fields(final).get(name) == after.get(name)}
    fields = {name: (after if (name in same) == kept else before).get(name) for name in before | after}
    return new.model_copy(update={"fields": {name: value for name, value in fields.items() if value is not None}})


def filled_fields(card: Card) -> Json:
    return {name: value for name, value in card.fields.items() if not is_blank(value)}


def describe_diff(diff: Diff, scope: Scope) -> Json:
    return {
        "added": [card.as_json() for card in diff.added],
        "changed": [{**new.as_json(), "changes": _field_changes(old, new, scope)} for old, new in diff.changed],
        "removed": [card.as_json() for card in diff.removed],
        "added_links": [link.as_json() for link in diff.added_links],
        "removed_links": [link.as_json() for link in diff.removed_links],
        "reordered": [card.as_json() for card in diff.reordered],
    }


def _field_changes(old: Card, new: Card, scope: Scope) -> list[Json]:
    before, after, card_type = filled_fields(old), filled_fields(new), card_types().get(new.type)
    changes = []
    for name in before | after:
        if before.get(name) != after.get(name):
            field = card_type.fields.get(name) if card_type else None
            change = {"field": name, "label": str(field.label) if field else name}
            for side, value in (("old", before.get(name)), ("new", after.get(name))):
                shown = "" if value is None else field.show(value, scope) if field else str(value)
                change |= {side: value, f"{side}_text": shown}  # type: ignore[dict-item]
            changes.append(change)
    return changes
