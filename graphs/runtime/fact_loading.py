"""Reads a live run's facts from the database, each at most once."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from graphs.language import facts
from graphs.language.facts import Draw, Fact
from graphs.models import TimedRole
from graphs.runtime.anonymity import passed_times
from tomori.accounts.models import HostAccount
from tomori.core.offers import import_offered
from tomori.discord import provisional_ids
from tomori.discord.events import Member
from tomori.discord.models import ProvisionalId
from tomori.discord.pending_roles import pending_role_changes
from tomori.servers.configuration import Configuration
from tomori.servers.models import ServerMember
from tomori.servers.permissions import ChannelType, Permission
from tomori.servers.snapshot import Snapshot, parents_of, snapshot_in

T = TypeVar("T")


@dataclass
class LiveFacts:
    """A `FactReader` in one channel and one graph. For a fact of another member, it asks a reader of theirs."""

    configuration: Configuration
    member: Member = field(default_factory=lambda: Member(0))
    channel_id: int | None = None
    graph_id: int = 0
    loaded: dict[Fact[Any], Any] = field(default_factory=dict)
    # Members whom the event describes, such as those in a command's options.
    mentioned: Sequence[Member] = ()
    others: dict[int, "LiveFacts"] = field(default_factory=dict)

    def __call__(self, fact: Fact[T]) -> T:
        if fact.account_id == self.member.id:
            fact = fact.for_account(facts.CURRENT_MEMBER)
        elif fact.account_id:
            return self._reader_for(fact.account_id)(fact)
        if fact not in self.loaded:
            import_offered("performers")
            self.loaded[fact] = _loaders[fact.name](self, fact.about)
        value: T = self.loaded[fact]
        return value

    def _reader_for(self, account_id: int) -> "LiveFacts":
        if account_id not in self.others:
            found = next((each for each in self.mentioned if each.id == account_id and each.joined_at), None)
            if found is None and (
                row := ServerMember.objects.filter(server=self.server_id, account_id=account_id).first()
            ):
                found = Member.from_row(row)
            loaded: dict[Fact[Any], Any] = {facts.MEMBER: found}
            self.others[account_id] = LiveFacts(
                self.configuration, found or Member(account_id), None, self.graph_id, loaded
            )
        return self.others[account_id]

    @property
    def server_id(self) -> int:
        return self.configuration.server.pk

    @cached_property
    def role_changes(self) -> dict[int, bool]:
        return pending_role_changes(self.server_id, self.member.id)

    @cached_property
    def timers(self) -> dict[int, datetime | None]:
        """By role. One that has ended is listed, without a time, until Discord has taken the role."""
        rows = TimedRole.objects.filter(server=self.server_id, account_id=self.member.id)
        return {role: None if ended else until for role, until, ended in rows.values_list("role_id", "until", "ended")}

    @cached_property
    def passed_times(self) -> dict[str, datetime]:
        return passed_times(self.graph_id, self.member.id)


Loader = Callable[[LiveFacts, Any], T]
_loaders: dict[str, Loader[Any]] = {}


def loads(fact: Fact[T]) -> Callable[[Loader[T]], Loader[T]]:
    """The loader gets the reader, and what the fact is about."""

    def register(loader: Loader[T]) -> Loader[T]:
        _loaders[fact.name] = loader
        return loader

    return register


@loads(facts.SERVER_NAME)
def server_name(read: LiveFacts, _about: None) -> str:
    return str(read.configuration.server)


@loads(facts.SNAPSHOT)
def snapshot(read: LiveFacts, _about: None) -> Snapshot:
    return snapshot_in(read.configuration)


@loads(facts.TIMEZONE)
def server_timezone(read: LiveFacts, _about: None) -> ZoneInfo:
    return read.configuration.server.zone


@loads(facts.MEMBER)
def member(read: LiveFacts, _about: None) -> Member | None:
    return read.member


@loads(facts.CHANNEL_PARENTS)
def channel_parents(read: LiveFacts, _about: None) -> tuple[int, ...]:
    return parents_of(read.channel_id, read.configuration)


@loads(facts.MAY_READ_HERE)
def may_read_here(read: LiveFacts, trigger: str) -> bool:
    """Someone who has left, or has linked no account, reads what everyone can."""
    if (account_id := read(facts.READERS).get(trigger)) is None:
        return True
    snapshot, reader = read(facts.SNAPSHOT), ServerMember.objects.filter(server=read.server_id, account_id=account_id)
    channel, needed = snapshot.channels.get(read.channel_id or 0), Permission.VIEW_CHANNEL
    needed |= Permission.MANAGE_THREADS if channel and channel.type == ChannelType.PRIVATE_THREAD else 0
    return channel is not None and snapshot.may(reader.first(), needed, channel)


@loads(facts.NEW_ID)
def new_id(_read: LiveFacts, _about: object) -> int:
    return provisional_ids.new_id()


@loads(facts.NEW_THREADS_CHANNEL)
def new_threads_channel(read: LiveFacts, thread_id: int) -> int | None:
    threads = ProvisionalId.objects.filter(pk=thread_id, server=read.server_id, is_thread=True)
    return threads.values_list("channel_id", flat=True).first()


@loads(facts.ACCEPTS_DMS)
def accepts_dms(read: LiveFacts, _about: None) -> bool:
    return not HostAccount.objects.filter(pk=read.member.id, accepts_reward_dms=False).exists()


@loads(facts.BOT_CAN_CHANGE)
def can_change(read: LiveFacts, role_id: int) -> bool:
    return read(facts.SNAPSHOT).bot_can_change(role_id)


@loads(facts.HOLDS)
def holds(read: LiveFacts, role_id: int) -> bool:
    """An event lists the roles from before our own latest changes, such as those of the level before in a jump."""
    if role_id in read.role_changes and read(facts.BOT_CAN_CHANGE.of(role_id)):
        return read.role_changes[role_id]
    return role_id in read.member.role_ids


@loads(facts.HOLDS_FOR_GOOD)
def holds_for_good(read: LiveFacts, role_id: int) -> bool:
    return read(facts.HOLDS.of(role_id)) and role_id not in read.timers


@loads(facts.HOLDS_UNTIL)
def holds_until(read: LiveFacts, role_id: int) -> datetime | None:
    return read.timers.get(role_id)


@loads(facts.PASSED_AT)
def passed_at(read: LiveFacts, card_id: str) -> datetime | None:
    return read.passed_times.get(card_id)


@loads(facts.DICE_ROLL)
def dice_roll(_read: LiveFacts, _draw: Draw) -> int:
    return random.randint(1, 100)


@loads(facts.RANDOM_FRACTION)
def random_fraction(_read: LiveFacts, _draw: Draw) -> float:
    return random.random()


@loads(facts.WEIGHTED_PICK)
def weighted_pick(_read: LiveFacts, draw: Draw) -> int:
    return random.choices(range(len(draw.weights)), draw.weights)[0]
