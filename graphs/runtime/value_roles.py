"""Which roles depend on a stored value, in any of a server's graphs. Whoever changes the value hands those out."""

import re
from collections.abc import Collection

from graphs.cards.interactions import ShowForm
from graphs.cards.loops import ForEach
from graphs.cards.values import ValueCard
from graphs.document.graph import Graph
from graphs.document.server_fields import HANDS_OUT, RoleField
from graphs.engine import runner
from graphs.engine.validation.replies import PRESSES
from graphs.language.catalogue import Action, CardType, ids_on
from graphs.runtime.live_graphs import graph_in, live_versions
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server


def roles_depending_on(name: str, server: Server) -> set[int]:
    """A value goes by its last word, since {member.coins} and {winner.coins} can be the same one."""
    words, roles = {name.rpartition(".")[2]}, set[int]()
    # Those that are off too, since whoever switches one on cannot see who has changed its values.
    graphs = [graph_in(each) for each in configuration_of(server.pk).get(live_versions)]
    followed = set[str]()
    while words != followed:
        followed = set(words)
        for graph in graphs:
            cards, changed = _influenced(graph, followed)
            words |= {each.rpartition(".")[2] for each in changed if "." in each}
            roles |= _roles_on(graph, cards)
    return roles


def _influenced(graph: Graph, words: set[str]) -> tuple[set[str], set[str]]:
    """The cards whose running or whose role these values decide, and the names that take something from them."""
    cards, reached, changed = runner.compiled(graph).cards, set[str](), set[str]()
    while True:
        reading = [card for card in cards.values() if _reads(card, words, changed)]
        found = with_handlers(graph, graph.reached_from(card.id for card in reading if _decides(card, graph)))
        named = {name for card in (*reading, *(cards[each] for each in found)) for name in _names_set_by(card)}
        if (found, named) == (reached, changed):
            return reached, changed
        reached, changed = found, named


def _reads(card: CardType, stored: set[str], of_the_run: set[str]) -> bool:
    names = [name for each in card.names_read.values() for name in each]
    names += [card.value] if isinstance(card, ForEach) and card.value else []
    parts = (name.split(".") for name in names)
    return any(first in of_the_run or stored.intersection(rest) for first, *rest in parts)


def _decides(card: CardType, graph: Graph) -> bool:
    """A message that only shows a value decides nothing, but its menu may offer what the value holds."""
    return not isinstance(card, Action) or "menu" in card.names_read or bool(_roles_on(graph, [card.id]))


def _names_set_by(card: CardType) -> list[str]:
    return [each.name for each in card.assignments()] + ([card.value] if isinstance(card, ValueCard) else [])


def _roles_on(graph: Graph, card_ids: Collection[str]) -> set[int]:
    named = (each for card_id in card_ids for each in ids_on(graph.by_id[card_id]))
    return {role for _name, field, role in named if isinstance(field, RoleField) and field.use in HANDS_OUT}


def with_handlers(graph: Graph, card_ids: set[str]) -> set[str]:
    """A press leads on from the card that offers it, as a link does."""
    while more := graph.reached_from(_handlers_of(graph, card_ids)) - card_ids:
        card_ids = card_ids | more
    return card_ids


def _handlers_of(graph: Graph, offering: set[str]) -> list[str]:
    offers = (card.fields.get(part) for card in graph.cards if card.id in offering for part in ("buttons", "menu"))
    forms = (card.fields.get("name") for card in graph.cards if card.id in offering and card.type == ShowForm.type)
    names = set(re.findall(r"[\w-]+", str([*offers, *forms])))
    return [card.id for card in graph.cards if card.type in PRESSES and str(card.fields.get("name")) in names]
