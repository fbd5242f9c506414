"""What starts a run, and what a card knows when its turn comes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from graphs.document import failures
from graphs.document.curves import Curve
from graphs.document.failures import RunFailed
from graphs.document.values import Typed
from graphs.language.facts import Draw, Facts
from tomori.discord.events import Member

COMMAND_USED = "command_used"
MEMBER_JOINED = "member_joined"
BOOST_STARTED = "boost_started"
MESSAGE_SENT = "message_sent"
LEVEL_UP = "level_up"
SCHEDULE = "schedule"

# The member of an event that is about nobody.
NOBODY = Member(0)
# In one run: each name that is looked up and each operation counts 1, and long lists and ranks more.
MAX_FORMULA_WORK = 100_000


@dataclass(frozen=True)
class Event:
    """`values` fill the placeholders that its trigger supplies. Each is a value or a `Member`."""

    kind: str
    member: Member
    values: Mapping[str, Any] = field(default_factory=dict)
    channel_id: int | None = None
    message_id: int | None = None
    # What the member wrote, or which schedule is due. Unlike `values`, it is never stored.
    text: str = ""
    # The same for events that one thing caused together, such as the levels of a jump.
    cause: str = ""


class Iteration(NamedTuple):
    """Where a run is in its "For each" cards."""

    # Such as "c3:2", or "c3:2/c5:1" in a loop within a loop. Empty outside any loop.
    key: str = ""
    # The item and its position.
    values: Mapping[str, Typed] = {}
    # For a wait: the run's values as this item left them, since the items after it change them.
    scratch: Mapping[str, Typed] = {}


OUTSIDE_LOOPS = Iteration()


@dataclass
class Notes:
    """What the cards of one run keep count of together."""

    work: int = 0
    draws: int = 0
    # By card and iteration: how far apart the two sides of each comparison were.
    gaps: dict[tuple[str, str], list[float]] = field(default_factory=dict)

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_FORMULA_WORK:
            raise RunFailed(failures.TOO_MUCH_WORK, limit=MAX_FORMULA_WORK)


@dataclass(frozen=True)
class Situation:
    """On a card whose `who` names someone, `member` and the facts are theirs."""

    event: Event
    facts: Facts
    card: str = ""
    iteration: Iteration = OUTSIDE_LOOPS
    notes: Notes = field(default_factory=Notes)
    who: Member | None = None

    @property
    def member(self) -> Member:
        return self.who or self.event.member

    def with_facts(self, facts: Facts) -> "Situation":
        return Situation(self.event, facts, self.card, self.iteration, self.notes, self.who)

    def about(self, who: Member) -> "Situation":
        other = None if who.id == self.event.member.id else who
        return Situation(self.event, self.facts.about(who.id), self.card, self.iteration, self.notes, other)

    def draw(self, weights: tuple[int, ...] = ()) -> Draw:
        self.notes.draws += 1
        return Draw(self.card, self.notes.draws, weights)

    def note_gap(self, gap: float) -> None:
        self.notes.gaps.setdefault((self.card, self.iteration.key), []).append(gap)


def level_ups(
    curve: Curve, member: Member, old_xp: int, new_xp: int, channel_id: int | None, cause: str = ""
) -> list[Event]:
    """A jump reaches each level once, in order."""
    levels = range(curve.level_at(old_xp) + 1, curve.level_at(new_xp) + 1)
    return [Event(LEVEL_UP, member, {"level": level}, channel_id, cause=cause) for level in levels]
