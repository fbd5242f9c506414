"""Writes plain "this level gives this role" rewards into the reward graph, as a new version of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from graphs.cards.actions import GiveRole, TakeRole
from graphs.document import Link
from graphs.levels.cards import LevelReached
from graphs.operations import Editing
from graphs.versions import live_graph, reward_graph_of, save_graph, scope_of
from tomori.servers.models import Server
from tomori.teams.models import User


@dataclass(frozen=True)
class Reward:
    level: int
    role_id: int
    replaces: Sequence[int] = ()


def add_rewards(server: Server, rewards: Sequence[Reward], *, by: User, note: str) -> list[str]:
    """Returns the ids of the new cards."""
    saved = reward_graph_of(server)
    editing = Editing(live_graph(saved), scope_of(saved), highest_number=saved.highest_card_number)
    for level in sorted({reward.level for reward in rewards}):
        here = [reward for reward in rewards if reward.level == level]
        actions = [(GiveRole.type, reward.role_id) for reward in here]
        actions += [(TakeRole.type, role_id) for reward in here for role_id in reward.replaces]
        previous = editing.new_card(LevelReached.type, {"level": level})
        for type_name, role_id in dict.fromkeys(actions):
            card_id = editing.new_card(type_name, {"role": str(role_id)})
            editing.links.append(Link(source=previous, to=card_id))
            previous = card_id
    save_graph(saved, editing.graph, based_on=saved.version, by=by, note=note)
    return [card_id for card_id in editing.cards if card_id not in editing.original.by_id]


def remove_cards(server: Server, card_ids: Collection[str], *, by: User, note: str) -> None:
    saved = reward_graph_of(server)
    graph = live_graph(saved)
    cards = [card for card in graph.cards if card.id not in card_ids]
    links = [link for link in graph.links if link.source not in card_ids and link.to not in card_ids]
    if len(cards) < len(graph.cards):
        save_graph(saved, graph.with_parts(cards, links), based_on=saved.version, by=by, note=note)
