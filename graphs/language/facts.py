"""What a run may know beyond its event. Each fact is read when a card first asks for it, and effects change facts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

from graphs.document.command_rules import CommandRules
from graphs.document.curves import MEE6, Curve
from tomori.discord.events import Member
from tomori.servers.snapshot import Snapshot

T = TypeVar("T")


class Fact(NamedTuple, Generic[T]):
    name: str
    # The id of the role or card that it is about.
    about: Any = None

    def of(self, about: int | str) -> "Fact[T]":
        return Fact(self.name, about)


# Of the server.
SERVER_NAME = Fact[str]("server_name")
SNAPSHOT = Fact[Snapshot]("snapshot")
CURVE = Fact[Curve]("curve")
# Of the command whose graph this is.
COMMAND_RULES = Fact[CommandRules]("command_rules")
# Of the event's channel: a thread's channel, and the category.
CHANNEL_PARENTS = Fact[tuple[int, ...]]("channel_parents")
# Of the member.
XP = Fact[int]("xp")
LEVEL = Fact[int]("level")
ACCEPTS_DMS = Fact[bool]("accepts_dms")
# Each of these is about a role.
BOT_CAN_CHANGE = Fact[bool]("bot_can_change")
HOLDS = Fact[bool]("holds")
HOLDS_FOR_GOOD = Fact[bool]("holds_for_good")
HOLDS_UNTIL = Fact[datetime | None]("holds_until")
# Each of these is about a card: when the member last passed it, and its roll from 1 to 100.
PASSED_AT = Fact[datetime | None]("passed_at")
DICE_ROLL = Fact[int]("dice_roll")

FactReader = Callable[[Fact[Any]], Any]


@dataclass(frozen=True)
class Facts:
    """The clock and the dice are here too, so that the runner reads nothing itself."""

    read: FactReader
    now: datetime
    changed: Mapping[Fact[Any], Any] = field(default_factory=dict)

    def __getitem__(self, fact: Fact[T]) -> T:
        value: T = self.changed[fact] if fact in self.changed else self.read(fact)
        return value

    def changing(self, changes: Mapping[Fact[Any], Any]) -> "Facts":
        return Facts(self.read, self.now, {**self.changed, **changes})

    def at(self, now: datetime) -> "Facts":
        return Facts(self.read, now, self.changed)

    def has_role(self, role_id: int) -> bool:
        """A timed role is gone from the moment that its time is up."""
        if not self[HOLDS.of(role_id)]:
            return False
        until = self[HOLDS_UNTIL.of(role_id)]
        return until is None or until > self.now


_SUPPOSED: dict[str, Any] = {
    SERVER_NAME.name: "",
    CURVE.name: MEE6,
    CHANNEL_PARENTS.name: (),
    XP.name: 0,
    LEVEL.name: 0,
    ACCEPTS_DMS.name: True,
    HOLDS_UNTIL.name: None,
    PASSED_AT.name: None,
    DICE_ROLL.name: 1,
}


def supposed_facts(member: Member, known: Mapping[Fact[Any], Any]) -> FactReader:
    """Beyond what is `known`: a lucky member with no XP, who holds their roles for good."""

    def read(fact: Fact[Any]) -> Any:
        if fact in known:
            return known[fact]
        if fact.name == HOLDS.name:
            return fact.about in member.role_ids
        if fact.name == HOLDS_FOR_GOOD.name:
            return fact.about in member.role_ids and HOLDS_UNTIL.of(fact.about) not in known
        if fact.name == BOT_CAN_CHANGE.name:
            return SNAPSHOT not in known or known[SNAPSHOT].bot_can_change(fact.about)
        return _SUPPOSED[fact.name]

    return read
