"""What a run may know beyond its event. Each fact is read when a card first asks for it, and effects change facts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from graphs.document.command_rules import CommandRules
from graphs.document.curves import Curve
from graphs.document.values import Typed, ValueType
from tomori.discord.events import Member
from tomori.servers.snapshot import Snapshot

T = TypeVar("T")
Types = Mapping[str, ValueType]

# Stands for whichever member the facts are about at the moment.
CURRENT_MEMBER = 0


class Fact(NamedTuple, Generic[T]):
    name: str
    # The role, card or value that it is about.
    about: Any = None
    # Whose it is. None for a fact of the server.
    account_id: int | None = None

    def of(self, about: Any) -> "Fact[T]":
        return Fact(self.name, about, self.account_id)

    def for_account(self, account_id: int) -> "Fact[T]":
        return Fact(self.name, self.about, account_id)


class Stored(NamedTuple):
    value: Any = None
    expires_at: datetime | None = None


# Of the server.
SERVER_NAME = Fact[str]("server_name")
SNAPSHOT = Fact[Snapshot]("snapshot")
CURVE = Fact[Curve]("curve")
TIMEZONE = Fact[ZoneInfo]("timezone")
MEMBER_COUNT = Fact[int]("member_count")
# Of the stored values, by name. A run adds those that only its graph knows.
TYPES = Fact[Types]("types")
# Of the command whose graph this is.
COMMAND_RULES = Fact[CommandRules]("command_rules")
# Of the event's channel: a thread's channel, and the category.
CHANNEL_PARENTS = Fact[tuple[int, ...]]("channel_parents")
# About the provisional id of a thread: the channel in which it was started.
NEW_THREADS_CHANNEL = Fact[int | None]("new_threads_channel")
# About a time and a count: a provisional id for a message or a thread.
NEW_ID = Fact[int]("new_id")
# By card that moderates: the highest role of whoever set it up.
RANK_LIMITS = Fact[Mapping[str, int]]("rank_limits")
# By trigger whose cards read a message: the account of whoever set that up. And about such a trigger: whether they can
# read the event's channel.
READERS = Fact[Mapping[str, int]]("readers")
MAY_READ_HERE = Fact[bool]("may_read_here")
# Of a member. MEMBER is None for someone who is not in the server.
MEMBER = Fact[Member | None]("member", None, CURRENT_MEMBER)
XP = Fact[int]("xp", None, CURRENT_MEMBER)
LEVEL = Fact[int]("level", None, CURRENT_MEMBER)
ACCEPTS_DMS = Fact[bool]("accepts_dms", None, CURRENT_MEMBER)
# About an amount of XP: their place on the leaderboard with that much.
XP_RANK = Fact[int]("xp_rank", None, CURRENT_MEMBER)
# Each of these is about a role.
BOT_CAN_CHANGE = Fact[bool]("bot_can_change")
HOLDS = Fact[bool]("holds", None, CURRENT_MEMBER)
HOLDS_FOR_GOOD = Fact[bool]("holds_for_good", None, CURRENT_MEMBER)
HOLDS_UNTIL = Fact[datetime | None]("holds_until", None, CURRENT_MEMBER)
# About a card: when the member last passed it.
PASSED_AT = Fact[datetime | None]("passed_at", None, CURRENT_MEMBER)
# About a `Draw`: a roll from 1 to 100, a fraction from 0 up to 1, and the index of a weighted outcome.
DICE_ROLL = Fact[int]("dice_roll")
RANDOM_FRACTION = Fact[float]("random_fraction")
WEIGHTED_PICK = Fact[int]("weighted_pick")
# Each of these is about a stored value's name, such as "member.points".
MEMBER_VALUE = Fact[Stored]("member_value", None, CURRENT_MEMBER)
SERVER_VALUE = Fact[Stored]("server_value")
# About the name of a message's or a speaker's value, and their id.
OWNED_VALUE = Fact[Stored]("owned_value")
# These two are only ever among what a run has changed.
CLEARED_FOR_EVERYONE = Fact[bool]("cleared_for_everyone")
SCRATCH = Fact[Mapping[str, Typed]]("scratch")
# Among the changes that a live run starts with: it notes what its cards read. Previews do without.
NOTES_READINGS = Fact[bool]("notes_readings")
# Each of these is about a `Search`. They list account ids, each with what it is sorted by.
TOP_BY_XP = Fact[Sequence[tuple[int, float]]]("top_by_xp")
TOP_BY_VALUE = Fact[Sequence[tuple[int, float]]]("top_by_value")
HOLDERS = Fact[Sequence[tuple[int, float]]]("holders")
MATCHING = Fact[Sequence[tuple[int, float]]]("matching")
# About a `Ranking`.
MEMBERS_ABOVE = Fact[int]("members_above")


class Draw(NamedTuple):
    """One use of chance in a run."""

    card: str
    number: int = 0
    weights: tuple[int, ...] = ()


class Search(NamedTuple):
    """Which members a "For each" card wants. `about` is a value's name or a role's id."""

    card: str
    limit: int
    now: datetime
    about: Any = None
    test: str = ""
    to: Any = None


class Ranking(NamedTuple):
    """The members whose value of this name is above a number, apart from some."""

    name: str
    number: float
    apart_from: frozenset[int]
    now: datetime


FactReader = Callable[[Fact[Any]], Any]


def fact_of_value(name: str, owner_id: int = 0) -> Fact[Stored]:
    if owner_id:
        return OWNED_VALUE.of((name, owner_id))
    return (SERVER_VALUE if name.startswith("server.") else MEMBER_VALUE).of(name)


@dataclass(frozen=True)
class Facts:
    """The clock and the dice are here too, so that the runner reads nothing itself."""

    read: FactReader
    now: datetime
    changed: Mapping[Fact[Any], Any] = field(default_factory=dict)
    # The member whom facts such as XP are about.
    account_id: int = CURRENT_MEMBER

    def __getitem__(self, fact: Fact[T]) -> T:
        fact = self._with_account(fact)
        value: T = self.changed[fact] if fact in self.changed else self.read(fact)
        return value

    def _with_account(self, fact: Fact[T]) -> Fact[T]:
        return fact.for_account(self.account_id) if fact.account_id == CURRENT_MEMBER else fact

    def changing(self, changes: Mapping[Fact[Any], Any]) -> "Facts":
        changed = {**self.changed, **{self._with_account(fact): value for fact, value in changes.items()}}
        return Facts(self.read, self.now, changed, self.account_id)

    def at(self, now: datetime) -> "Facts":
        return Facts(self.read, now, self.changed, self.account_id)

    def about(self, account_id: int) -> "Facts":
        return self if account_id == self.account_id else Facts(self.read, self.now, self.changed, account_id)

    def accounts_with_changed(self, fact: Fact[Any]) -> set[int]:
        return {each.account_id for each in self.changed if each.account_id and each[:2] == fact[:2]}

    def has_role(self, role_id: int) -> bool:
        """A timed role is gone from the moment that its time is up."""
        if not self[HOLDS.of(role_id)]:
            return False
        until = self[HOLDS_UNTIL.of(role_id)]
        return until is None or until > self.now

    @property
    def scratch(self) -> Mapping[str, Typed]:
        """The values that last for one run."""
        values: Mapping[str, Typed] = self.changed.get(SCRATCH, {})
        return values

    def stored(self, name: str, owner_id: int = 0) -> Stored:
        """A value is gone from the moment that it expires."""
        fact = self._with_account(fact_of_value(name, owner_id))
        if fact not in self.changed and self.is_cleared_for_everyone(name):
            return Stored()
        found = self[fact]
        return Stored() if found.expires_at and found.expires_at <= self.now else found

    def is_cleared_for_everyone(self, name: str) -> bool:
        return CLEARED_FOR_EVERYONE.of(name) in self.changed

    def cleared_for_everyone(self, name: str) -> "Facts":
        kept = {fact: value for fact, value in self.changed.items() if fact[:2] != fact_of_value(name)[:2]}
        return Facts(self.read, self.now, kept | {CLEARED_FOR_EVERYONE.of(name): True}, self.account_id)
