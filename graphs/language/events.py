"""What starts a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from graphs.document.curves import Curve
from graphs.language.facts import Facts
from tomori.discord.events import Member

COMMAND_USED = "command_used"
MEMBER_JOINED = "member_joined"
BOOST_STARTED = "boost_started"
MESSAGE_SENT = "message_sent"
LEVEL_UP = "level_up"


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
class Situation:
    event: Event
    facts: Facts

    @property
    def member(self) -> Member:
        return self.event.member


def level_ups(
    curve: Curve, member: Member, old_xp: int, new_xp: int, channel_id: int | None, cause: str = ""
) -> list[Event]:
    """A jump reaches each level once, in order."""
    levels = range(curve.level_at(old_xp) + 1, curve.level_at(new_xp) + 1)
    return [Event(LEVEL_UP, member, {"level": level}, channel_id, cause=cause) for level in levels]
