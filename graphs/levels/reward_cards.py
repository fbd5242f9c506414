"""Writes plain "this level gives this role" rewards into the reward graph, as a new version of it."""

from collections.abc import Sequence
from datetime import datetime

from graphs.cards.actions import GiveRole, TakeRole
from graphs.document.graph import Graph, Link
from graphs.document.problems import InvalidGraph, blocking
from graphs.engine.diff import compare
from graphs.engine.narration import card_in_words, problem_in_words
from graphs.engine.operations import Editing
from graphs.levels.cards import LevelReached
from graphs.levels.role_table import LevelRoles, Reward, table_for
from graphs.models import SavedGraph
from graphs.runtime.live_graphs import graph_in, live_graph
from graphs.runtime.versions import reward_graph_of, save_graph, scope_of
from tomori.core.errors import Refused
from tomori.servers.models import Server
from tomori.teams.models import User


def add_rewards(server: Server, rewards: Sequence[Reward], *, by: User, note: str, as_table: bool = False) -> list[str]:
    """Returns the ids of the new cards. With `as_table` that is one card, if a table can hold these rewards."""
    saved = reward_graph_of(server)
    editing = Editing(live_graph(saved), scope_of(saved), highest_number=saved.highest_card_number)
    if as_table and (table := table_for(rewards)):
        editing.new_card(LevelRoles.type, table)
    else:
        _add_cards(editing, rewards)
    _save(saved, editing.graph, by, note)
    return [card_id for card_id in editing.cards if card_id not in editing.original.by_id]


def _add_cards(editing: Editing, rewards: Sequence[Reward]) -> None:
    for level in sorted({reward.level for reward in rewards}):
        here = [reward for reward in rewards if reward.level == level]
        actions = [(GiveRole.type, reward.role_id) for reward in here]
        actions += [(TakeRole.type, role_id) for reward in here for role_id in reward.replaces]
        previous = editing.new_card(LevelReached.type, {"level": level})
        for type_name, role_id in dict.fromkeys(actions):
            card_id = editing.new_card(type_name, {"role": str(role_id)})
            editing.links.append(Link(source=previous, to=card_id))
            previous = card_id


def remove_rewards(server: Server, card_ids: Sequence[str], *, added_after: datetime, by: User, note: str) -> list[str]:
    """Remove what `add_rewards` added. A level's cards stay if someone has edited or linked one of them since.

    Returns the names of the triggers that stay.
    """
    saved = reward_graph_of(server)
    graph, versions = live_graph(saved), saved.versions.filter(created_at__gte=added_after).defer("document")
    graphs = map(graph_in, versions.order_by("number"))
    as_added = next((each for each in graphs if card_ids[0] in each.by_id), graph)
    diff = compare(as_added, graph)
    touched = {card.id for card, _new in diff.changed}
    touched |= {end for link in diff.added_links for end in (link.source, link.to)}
    ours = set(card_ids) & as_added.by_id.keys()
    kept = as_added.reached_from(as_added.leading_to(touched & ours))
    gone = ours - kept
    cards = [card for card in graph.cards if card.id not in gone]
    links = [link for link in graph.links if link.source not in gone and link.to not in gone]
    if len(cards) < len(graph.cards):
        _save(saved, graph.with_parts(cards, links), by, note)
    scope = scope_of(saved)
    triggers = (card for card in cards if card.id in kept and card.type in (LevelReached.type, LevelRoles.type))
    return [card_in_words(card, scope) for card in triggers]


def _save(saved: SavedGraph, graph: Graph, by: User, note: str) -> None:
    try:
        save_graph(saved, graph, based_on=saved.version, by=by, note=note)
    except InvalidGraph as error:
        raise Refused(problem_in_words(blocking(error.problems)[0], graph, scope_of(saved))) from error
