"""Which reward roles go with a level. It is read from the server's graphs, by replaying a member's level-ups."""

import json
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from django.utils import timezone

from graphs.cards.actions import GiveRole, RoleAction, TakeRole, Wait
from graphs.cards.compare import Compare
from graphs.cards.conditions import HasRole, IsBooster, TimeInServer
from graphs.document.graph import Graph
from graphs.engine import runner
from graphs.language.catalogue import Branch, CardType, Condition, Trigger
from graphs.language.effects import AddRole, RemoveRole
from graphs.language.events import LEVEL_UP, Event, Situation
from graphs.language.facts import Facts
from graphs.language.supposing import SupposedFacts
from graphs.levels.cards import LevelRange
from graphs.levels.folding import unfolded
from graphs.levels.level_trigger import LevelTrigger
from graphs.models import SavedGraph
from graphs.runtime.live_graphs import (
    graph_in,
    graphs_switched_on,
    live_versions,
    running_order,
    with_ids_across_graphs,
)
from tomori.discord.events import Member
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server

ABOUT_THE_MEMBER = (IsBooster, HasRole, TimeInServer)


@dataclass(frozen=True)
class RoleChange:
    role_id: int
    give: bool


def _is_about_level(card: CardType) -> bool:
    is_comparison = isinstance(card, Compare) and card.value == "level" and card.exact
    return card.is_plain and (is_comparison or isinstance(card, LevelRange))


def _can_be_replayed(card: CardType) -> bool:
    """Nobody can say afterwards what a roll or a value was, where a level was reached, or whether a wait is over."""
    if not card.is_plain:
        return False
    if isinstance(card, Branch):
        return isinstance(card, ABOUT_THE_MEMBER) or _is_about_level(card)
    return isinstance(card, LevelTrigger) or not isinstance(card, Trigger | Wait)


def _is_for_good(card: CardType) -> bool:
    return isinstance(card, GiveRole) and not card.duration and card.is_plain


def _roles_of(cards: Iterable[CardType], kind: type[RoleAction]) -> set[int]:
    return {role for card in cards if isinstance(card, kind) for role in card.possible_roles}


class RewardRoles:
    """It errs towards leaving a role alone: one that a member could have gained or lost another way is not touched."""

    def __init__(self, graph: Graph, command_graphs: Iterable[Graph] = ()) -> None:
        """`graph` comes from `role_graph`."""
        self.graph = graph
        self.cards = cards = runner.compiled(graph).cards
        self.now = timezone.now()
        uncertain = [key for key, card in cards.items() if not _can_be_replayed(card)]
        self.replayable = _only(graph, cards.keys() - uncertain)
        self.asked = [card for card in cards.values() if isinstance(card, ABOUT_THE_MEMBER) and card.is_plain]

        other_triggers = [key for key in uncertain if isinstance(cards[key], Trigger)]
        elsewhere = [cards[key] for key in graph.reached_from(other_triggers)]
        elsewhere += [card for each in command_graphs for card in runner.compiled(each).cards.values()]
        elsewhere += [card for card in cards.values() if isinstance(card, GiveRole) and not _is_for_good(card)]
        unsure = [*elsewhere, *(cards[key] for key in graph.reached_from(uncertain))]
        self.changed_roles = _roles_of(cards.values(), RoleAction)
        self.given_elsewhere = _roles_of(elsewhere, GiveRole)
        self.maybe_given, self.maybe_taken = _roles_of(unsure, GiveRole), _roles_of(unsure, TakeRole)

        # The levels at which a role can change, and the lowest at which each role can be earned.
        self.levels: list[int] = []
        self.first_levels: dict[int, int] = {}
        # The lowest level at which each card that gives or takes a role can run.
        self.card_levels: dict[str, int] = {}
        self._survey()
        self._replays: dict[object, dict[int, bool]] = {}

    def changes_for(self, member: Member, level: int, *, fallen_from: int = 0) -> list[RoleChange]:
        """Gains come first, so that nobody is left with no role between the two.

        A role above their level is taken only up to `fallen_from`. One above that was given by hand.
        """
        held, due = set(member.role_ids), self._due(member, level)
        gains = {role for role, has in due.items() if has} - self.maybe_taken - held
        replaced = {role for role, has in due.items() if not has} - self.maybe_given
        unearned = {
            role for role, first in self.first_levels.items() if level < first <= fallen_from
        } - self.given_elsewhere
        losses = (replaced | unearned) & held
        return [RoleChange(role, give) for give, roles in ((True, gains), (False, losses)) for role in sorted(roles)]

    def replaced_by(self, member: Member, level: int) -> set[int]:
        """The roles that the level-ups up to this one take away from this member."""
        return {role for role, has in self._due(member, level).items() if not has}

    def port_closed_at(self, card: CardType, level: int) -> str:
        """Empty unless it is a condition on the level."""
        if not (isinstance(card, Condition) and _is_about_level(card)):
            return ""
        return "no" if card.holds(self._level_up(Member(0), level)) else "yes"

    def _due(self, member: Member, level: int) -> dict[int, bool]:
        reached = bisect_right(self.levels, level)
        situation = self._level_up(member, level)
        # Members who pass the same levels with the same answers end up with the same roles.
        alike = (reached, *(card.holds(situation) for card in self.asked))
        if alike not in self._replays:
            self._replays[alike] = self._replay(member, self.levels[:reached])
        return self._replays[alike]

    def _replay(self, member: Member, levels: list[int]) -> dict[int, bool]:
        due: dict[int, bool] = {}
        for level in levels:
            held = {role for role in (*member.role_ids, *due) if due.get(role, True)}
            situation = self._level_up(replace(member, role_ids=tuple(held)), level)
            for step in runner.run(self.replayable, situation.event, situation.facts).path:
                for effect in step.effects:
                    if isinstance(effect, RemoveRole) or (isinstance(effect, AddRole) and not effect.seconds):
                        due[effect.role] = isinstance(effect, AddRole)
        return due

    def _level_up(self, member: Member, level: int) -> Situation:
        return Situation(Event(LEVEL_UP, member, {"level": level}), Facts(SupposedFacts(member, {}), self.now))

    def _survey(self) -> None:
        triggers = [card for card in self.cards.values() if isinstance(card, LevelTrigger) and card.is_plain]
        starts: dict[int, list[str]] = {}
        for trigger in triggers:
            for level in trigger.levels():
                starts.setdefault(level, []).append(trigger.id)
        about_level = filter(_is_about_level, self.cards.values())
        edges = sorted(edge for card in about_level for edge in card.boundaries().get("level", ()))
        previous = None
        for level in sorted(starts):
            # Between two edges every condition on the level keeps its answer, so the same triggers do the same again.
            stretch = (starts[level], bisect_left(edges, level), bisect_right(edges, level))
            if stretch != previous:
                could_run = self._could_run(starts[level], level)
                found = [each for each in could_run if isinstance(each, RoleAction) and each.is_plain]
                self.levels += [level] if found else []
                for each in found:
                    self.card_levels.setdefault(each.id, level)
                for card in filter(_is_for_good, found):
                    self.first_levels.setdefault(card.role, level)
            previous = stretch

    def _could_run(self, starts: list[str], level: int) -> Iterator[CardType]:
        """For any member at all: only conditions on the level close a way."""
        seen, waiting = set(), list(starts)
        while waiting:
            if (key := waiting.pop()) not in seen:
                seen.add(key)
                yield (card := self.cards[key])
                closed = self.port_closed_at(card, level)
                waiting += [link.to for link in self.graph.links_from[key] if link.port != closed]


def role_graph(graphs: Mapping[SavedGraph, Graph]) -> Graph:
    """One graph with every card of these that leads to a change of role."""
    parts = [
        with_ids_across_graphs(each, _leading_to_roles(graphs[each])) for each in sorted(graphs, key=running_order)
    ]
    cards, links = (card for each in parts for card in each.cards), (link for each in parts for link in each.links)
    return Graph(kind="reward", cards=tuple(cards), links=tuple(links))


def fingerprint(graph: Graph) -> int:
    """The same for as long as its cards and links are, wherever they are drawn. It fits an integer column."""
    cards = [(card.id, card.type, card.fields) for card in graph.cards]
    return zlib.crc32(json.dumps([cards, [link.as_json() for link in graph.links]], sort_keys=True).encode()) >> 1


def _leading_to_roles(graph: Graph) -> Graph:
    graph = unfolded(graph)
    return _only(
        graph, graph.leading_to(card.id for card in graph.cards if card.type in (GiveRole.type, TakeRole.type))
    )


def _only(graph: Graph, kept: set[str]) -> Graph:
    links = (link for link in graph.links if link.source in kept and link.to in kept)
    return graph.with_parts((card for card in graph.cards if card.id in kept), links)


def live_role_graph(server: Server) -> Graph:
    """For `Configuration.get`."""
    return role_graph(configuration_of(server.pk).get(graphs_switched_on))


def reward_roles_of(server: Server, graph: Graph | None = None) -> RewardRoles:
    """`graph` stands in for the live role graph."""
    configuration = configuration_of(server.pk)
    commands = (graph_in(each) for each in configuration.get(live_versions) if each.graph.is_command)
    return RewardRoles(configuration.get(live_role_graph) if graph is None else graph, commands)
