"""Turns a card for each level's role into one Level roles card, and back."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

from graphs.cards.actions import GiveRole, TakeRole, Wait
from graphs.cards.messages import Reply, SendMessage
from graphs.document.graph import Card, Graph, Json, Link
from graphs.document.scope import Scope
from graphs.engine import runner
from graphs.language.catalogue import Action, CardType
from graphs.levels.cards import LevelReached
from graphs.levels.role_table import LevelRoles, Reward, table_for

FEWEST_WORTH_FOLDING = 3


@dataclass(frozen=True)
class Fold:
    # Of the Level roles card.
    fields: Json
    # The graph's other cards, and the links between them.
    rest: Graph


@dataclass(frozen=True)
class LevelCards:
    """A Level reached card, and the actions that it always runs and nothing else does."""

    trigger: LevelReached
    gives: list[GiveRole]
    takes: list[TakeRole]
    messages: list[SendMessage | Reply]


def fold(graph: Graph, scope: Scope) -> Fold | None:
    """The graph must be able to run. Whatever a table cannot do stays, as cards."""
    levels = [each for each in _level_cards(graph) if each.gives]
    rewards = [
        Reward(each.trigger.level, give.role, [take.role for take in each.takes])
        for each in levels
        for give in each.gives
    ]
    fields = table_for(rewards) or table_for([replace(each, replaces=()) for each in rewards])
    if fields is None or len(levels) < FEWEST_WORTH_FOLDING:
        return None
    folded: list[CardType] = [card for each in levels for card in each.gives]
    folded += [card for each in levels for card in each.takes] if fields.get("keep_highest") else []
    if announcement := _common_announcement(levels, scope):
        fields |= announcement
        folded += [each.messages[0] for each in levels]
    rest = _without(graph, {card.id for card in folded})
    return Fold(fields, _without(rest, {each.trigger.id for each in levels if not rest.links_from[each.trigger.id]}))


def _level_cards(graph: Graph) -> Iterator[LevelCards]:
    cards, ways_in = runner.compiled(graph).cards, [link.to for link in graph.links]

    def actions_after(card_id: str) -> Iterator[CardType]:
        for link in graph.links_from[card_id]:
            card = cards[link.to]
            if (
                ways_in.count(card.id) == 1
                and card.is_plain
                and isinstance(card, Action)
                and not isinstance(card, Wait)
            ):
                yield from (card, *actions_after(card.id))

    for trigger in cards.values():
        if isinstance(trigger, LevelReached) and trigger.is_plain:
            actions = list(actions_after(trigger.id))
            yield LevelCards(
                trigger,
                [card for card in actions if isinstance(card, GiveRole) and not card.duration],
                [card for card in actions if isinstance(card, TakeRole)],
                [card for card in actions if isinstance(card, SendMessage | Reply)],
            )


def _common_announcement(levels: list[LevelCards], scope: Scope) -> Json | None:
    """If each level has one plain message, and they differ only in naming their own level and role."""
    if any(len(each.messages) != 1 or not _is_only_text(each.messages[0]) for each in levels):
        return None
    channels = {each.messages[0].values.get("channel") for each in levels}
    as_written = {each.messages[0].text for each in levels}
    texts = as_written if len(as_written) == 1 else {_with_placeholders(each, scope) for each in levels}
    if len(texts) > 1 or len(channels) > 1:
        return None
    return {"announcement": texts.pop()} | ({"channel": channel} if (channel := channels.pop()) else {})


def _is_only_text(message: SendMessage | Reply) -> bool:
    return message.style == "text" and message.filled.keys() <= {"text", "channel", "style", "private"}


def _with_placeholders(level: LevelCards, scope: Scope) -> str:
    role = level.gives[0].role
    name = re.escape(scope.snapshot.role_name(role).removeprefix("@"))
    text = re.sub(rf"<@&{role}>|(?<![\w{{])@?{name}(?![\w}}])", "{role}", level.messages[0].text)
    return re.sub(rf"(?<!\w){level.trigger.level}(?!\w)", "{level}", text)


def _without(graph: Graph, gone: set[str]) -> Graph:
    """What followed a card that goes now follows the card before it."""

    def onward(link: Link) -> Iterator[Link]:
        if link.to not in gone:
            yield link
        for later in graph.links_from[link.to] if link.to in gone else ():
            yield from onward(link.model_copy(update={"to": later.to}))

    links = dict.fromkeys(each for link in graph.links if link.source not in gone for each in onward(link))
    return graph.with_parts((card for card in graph.cards if card.id not in gone), links)


def row_prefix(table_id: str) -> str:
    """Starts the id of each card that `unfolded` makes of this table."""
    return f"{zlib.crc32(table_id.encode()):x}:"


def unfolded(graph: Graph) -> Graph:
    """With ordinary cards for the roles of each table, for code that reads which level gives what. None announces."""
    compiled, cards = runner.compiled(graph).cards, list[Card]()
    links = [link for link in graph.links if not isinstance(compiled[link.source], LevelRoles)]
    for stored in graph.cards:
        if not isinstance(table := compiled[stored.id], LevelRoles):
            cards.append(stored)
            continue
        previous: list[int] = []
        for level, roles in table.roles_by_level.items():
            trigger = Card(id=f"{row_prefix(table.id)}{level}", type=LevelReached.type, fields={"level": level})
            changes = [*((GiveRole.type, role) for role in roles), *((TakeRole.type, role) for role in previous)]
            actions = [
                Card(id=f"{trigger.id}:{place}", type=name, fields={"role": str(role)})
                for place, (name, role) in enumerate(changes)
            ]
            cards += [trigger, *actions]
            following = [*(card.id for card in actions), *(link.to for link in graph.links_from[table.id])]
            links += [Link(source=trigger.id, to=each) for each in following]
            previous = roles if table.keep_highest else []
    return graph.with_parts(cards, links)
