"""What starts a run, and what a card may know while it runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from random import Random
from typing import Any

from tomori.discord.events import Member

COMMAND_USED = "command_used"
MEMBER_JOINED = "member_joined"
BOOST_STARTED = "boost_started"
MESSAGE_SENT = "message_sent"


@dataclass(frozen=True)
class Mention:
    """A value that is written as Discord's own markup, such as <#123> for a channel. It never pings."""

    markup: str
    # For where Discord draws no mention: a title, code or a link.
    name: str = ""

    def __str__(self) -> str:
        return self.markup


@dataclass(frozen=True)
class Event:
    """`values` fill the placeholders that its trigger supplies: text, numbers, a `Member` or a `Mention`."""

    kind: str
    member: Member
    values: Mapping[str, Any] = field(default_factory=dict)
    channel_id: int | None = None
    message_id: int | None = None
    # What the member wrote. Unlike `values`, it is never stored.
    text: str = ""
    # The same for events that one thing caused together, such as the levels of a jump.
    cause: str = ""


@dataclass(frozen=True)
class Facts:
    """Everything else that a run depends on, clock and dice included, so that the runner reads nothing itself."""

    server_name: str
    now: datetime
    dice: Random
    level: int = 0
    xp: int = 0
    # What the event's channel is inside: a thread's channel, and the category.
    channel_parents: tuple[int, ...] = ()
    # By card id: when this member last passed a "once" card, and the rolls that a made-up event fixes.
    passed_at: Mapping[str, datetime] = field(default_factory=dict)
    rolls: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Situation:
    event: Event
    facts: Facts

    @property
    def member(self) -> Member:
        return self.event.member
