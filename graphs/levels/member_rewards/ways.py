"""The ways in which level-ups lead to roles, each with what it asks of one member."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from heapq import heappop, heappush
from itertools import count

from graphs.cards.actions import GiveRole, Wait
from graphs.cards.conditions import HasRole, Once
from graphs.language.catalogue import Branch, CardType, Loop
from graphs.levels.level_trigger import LevelTrigger
from graphs.levels.member_rewards.requirements import Reader, Requirement, requirement_of
from graphs.levels.rewards import RewardRoles


@dataclass(frozen=True)
class Way:
    level: int
    # Each with the role that it asks about, if it does.
    asks: tuple[tuple[Requirement, int | None], ...] = ()
    wait_seconds: int = 0
    is_once: bool = False
    role_id: int = 0
    # 0 is for good.
    lasts_seconds: int = 0

    @property
    def requirements(self) -> list[Requirement]:
        """A graph may check that they lack the role before giving it. That goes without saying."""
        return list(dict.fromkeys(each for each, role_id in self.asks if role_id != self.role_id))

    @property
    def distance(self) -> tuple[int, int]:
        return sum(bool(each.lack) for each in self.requirements), sum(each.is_uncertain for each in self.requirements)


def ways_to_roles(rewards: RewardRoles, reader: Reader, level: int) -> Iterator[Way]:
    """For each level at which something can change, the way to each Give role card that this member is nearest to."""

    @cache
    def requirement(card_id: str, port: str) -> Requirement:
        return requirement_of(rewards.cards[card_id], port, reader)

    def onward(way: Way, card: CardType, port: str) -> Way:
        if isinstance(card, Wait) and card.is_plain:
            return replace(way, wait_seconds=way.wait_seconds + card.duration)
        if isinstance(card, Once) and card.is_plain and port == "yes" and not card.period:
            return replace(way, is_once=True)
        if isinstance(card, Branch | Wait) or (isinstance(card, Loop) and port == "each"):
            role_id = card.role if isinstance(card, HasRole) and card.is_plain else None
            return replace(way, asks=(*way.asks, (requirement(card.id, port), role_id)))
        return way

    for reached, starts in _starts(rewards, level):
        order, seen = count(), set[str]()
        waiting = [((0, 0), next(order), each, Way(reached)) for each in starts]
        while waiting:
            _distance, _order, card_id, way = heappop(waiting)
            if card_id in seen:
                continue
            seen.add(card_id)
            card = rewards.cards[card_id]
            if isinstance(card, GiveRole) and card.is_plain and reader.may_hear_of(card.role):
                yield replace(way, role_id=card.role, lasts_seconds=card.duration or 0)
            closed = rewards.port_closed_at(card, reached)
            for link in (each for each in rewards.graph.links_from[card_id] if each.port != closed):
                further = way if closed else onward(way, card, link.port)
                heappush(waiting, (further.distance, next(order), link.to, further))


def _starts(rewards: RewardRoles, level: int) -> Iterator[tuple[int, list[str]]]:
    """Levels, each with the triggers that do something there that they did not do at a lower one."""
    triggers = [each for each in rewards.cards.values() if isinstance(each, LevelTrigger) and each.is_plain]
    # A trigger for every level-up gives another chance at the next one.
    again = (next((each for each in trigger.levels() if each > level), 0) for trigger in triggers)
    about_level = [card for card in rewards.cards.values() if rewards.port_closed_at(card, level)]
    tried: dict[object, set[str]] = {}
    for reached in sorted({*rewards.levels, *again} - {0}):
        alike = tried.setdefault(
            (reached > level, *(rewards.port_closed_at(card, reached) for card in about_level)), set()
        )
        starts = [each.id for each in triggers if each.id not in alike and reached in each.levels()]
        alike.update(starts)
        yield reached, starts
