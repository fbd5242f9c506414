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
BUTTON_PRESSED, MENU_CHOSEN, FORM_SUBMITTED = "button_pressed", "menu_chosen", "form_submitted"
MESSAGE_EDITED, MESSAGE_DELETED = "message_edited", "message_deleted"
REACTION_ADDED, REACTION_REMOVED = "reaction_added", "reaction_removed"
MEMBER_LEFT, BOOST_ENDED = "member_left", "boost_ended"
ROLE_GAINED, ROLE_LOST = "role_gained", "role_lost"
VOICE_JOINED, VOICE_LEFT = "voice_joined", "voice_left"
WEBHOOK_RECEIVED = "webhook_received"
PANEL = "panel"
ABOUT_NOBODY = (SCHEDULE, MESSAGE_DELETED, WEBHOOK_RECEIVED, PANEL)
# Discord waits for the answer to these.
INTERACTIONS = (COMMAND_USED, BUTTON_PRESSED, MENU_CHOSEN, FORM_SUBMITTED)

# Among an event's values, though no placeholder can name them: the PluralKit member who spoke and their name, and
# whether only the member sees the message whose button they pressed.
SPEAKER_ID, SPEAKER_NAME, ON_PRIVATE_MESSAGE = ":speaker", ":speaker_name", ":private"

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
    # What the member wrote, or which schedule or button it is. Unlike `values`, it is not stored with the run.
    text: str = ""
    # The same for events that one thing caused together, such as the levels of a jump.
    cause: str = ""
    attachments: tuple[str, ...] = ()
    # Of its channel: a thread's channel, and the category.
    parents: tuple[int, ...] = ()
    is_made_up: bool = False


class Iteration(NamedTuple):
    """Where a run is in its "For each" cards."""

    # Such as "c3:2", or "c3:2/c5:1" in a loop within a loop. Empty outside any loop.
    key: str = ""
    # The item and its position, and what the trigger took from a message.
    values: Mapping[str, Typed] = {}
    # For a wait: the run's values as this item left them, since the items after it change them.
    scratch: Mapping[str, Typed] = {}


OUTSIDE_LOOPS = Iteration()


class Reading(NamedTuple):
    """A value that a card read or computed, and the member or the message that it belongs to."""

    value: Typed
    owner: Any = None


@dataclass
class Notes:
    """What the cards of one run keep count of together."""

    work: int = 0
    draws: int = 0
    new_ids: int = 0
    has_read_the_message: bool = False
    # By card and iteration: how far apart the two sides of each comparison were.
    gaps: dict[tuple[str, str], list[float]] = field(default_factory=dict)
    # By card and iteration, then by placeholder or formula. None unless the run is live.
    readings: dict[tuple[str, str], dict[str, Reading]] | None = None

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

    def noted(self, source: str, value: Typed, owner: Any = None) -> Typed:
        if (readings := self.notes.readings) is not None:
            readings.setdefault((self.card, self.iteration.key), {}).setdefault(source, Reading(value, owner))
        return value

    def note_gap(self, gap: float) -> None:
        self.notes.gaps.setdefault((self.card, self.iteration.key), []).append(gap)


def level_ups(
    curve: Curve, member: Member, old_xp: int, new_xp: int, channel_id: int | None, cause: str = ""
) -> list[Event]:
    """A jump reaches each level once, in order."""
    levels = range(curve.level_at(old_xp) + 1, curve.level_at(new_xp) + 1)
    return [Event(LEVEL_UP, member, {"level": level}, channel_id, cause=cause) for level in levels]
