"""Recognises the cards of one graph in another whose ids cannot be trusted, such as a rebuild or an imported file.

"Once per member" counts and pending waits are stored by card id, so a card that is still the same must keep its id.
"""

import json
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

from graphs.document.graph import Graph
from graphs.engine.diff import filled_fields

# What two cards must have in common, from the surest sign to the weakest. "before" and "after" stand for
# everything that leads to a card and everything that follows it.
UNCHANGED = [("id", "content", "before", "after"), ("content", "before", "after")]
SAME_PLACE = [
    *UNCHANGED,
    ("id", "type", "before"),
    ("id", "type", "after"),
    ("type", "before", "after"),
    ("content", "before"),
    ("content", "after"),
]
SAME_PLACE_OR_ID = [*SAME_PLACE, ("id", "type")]


def match_cards(new: Graph, old: Graph, rules: Sequence[tuple[str, ...]] = SAME_PLACE) -> dict[str, str]:
    """The old id of each new card that is recognised. No old id is given twice."""
    unmatched, free, matches = _traits(new), _traits(old), {}
    for rule in rules:
        candidates: dict[tuple[Any, ...], deque[str]] = defaultdict(deque)
        for old_id, traits in free.items():
            candidates[tuple(traits[name] for name in rule)].append(old_id)
        for new_id, traits in list(unmatched.items()):
            if alike := candidates[tuple(traits[name] for name in rule)]:
                matches[new_id] = alike.popleft()
                del unmatched[new_id], free[matches[new_id]]
    return matches


def _traits(graph: Graph) -> dict[str, dict[str, Any]]:
    content = {card.id: json.dumps([card.type, filled_fields(card)], sort_keys=True) for card in graph.cards}
    # A graph with a loop is refused later, so any order will do for it.
    order = graph.in_order or list(content)
    before: dict[str, int] = {}
    after: dict[str, int] = {}
    ways_in: dict[str, set[tuple[str, str, int]]] = defaultdict(set)
    for card_id in order:
        before[card_id] = hash(frozenset(ways_in[card_id]))
        for link in graph.links_from[card_id]:
            ways_in[link.to].add((link.port, content[card_id], before[card_id]))
    for card_id in reversed(order):
        ways_out = ((link.port, content[link.to], after.get(link.to)) for link in graph.links_from[card_id])
        after[card_id] = hash(frozenset(ways_out))
    return {
        card.id: {
            "id": card.id,
            "type": card.type,
            "content": content[card.id],
            "before": before[card.id],
            "after": after[card.id],
        }
        for card in graph.cards
    }
