"""What a run wants done, as values. Each kind has a performer, which only a live run calls."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import ClassVar, Self

from django.utils.translation import gettext as _

from graphs.document.durations import in_words
from graphs.document.graph import Json
from graphs.language import skipping
from graphs.language.events import Event, Situation
from graphs.language.facts import BOT_CAN_CHANGE, HOLDS, HOLDS_FOR_GOOD, HOLDS_UNTIL, PASSED_AT, Facts
from tomori.servers.snapshot import Snapshot

HIDDEN_TEXT = "…"


@dataclass(frozen=True)
class Effect:
    # The run log stores it under this name, so the name never changes.
    name: ClassVar[str]

    @property
    def is_scratch(self) -> bool:
        """It only sets a value for the rest of the run, so there is nothing to perform."""
        return False

    def details(self) -> Json:
        """What the run log keeps."""
        return asdict(self)

    def without_text(self) -> Self:
        """For those who may not see what a member typed."""
        return self

    def why_skipped(self, situation: Situation) -> str:
        """One of `skipping`'s reasons, if it must be left out."""
        return ""

    def apply(self, situation: Situation) -> Facts:
        """The facts that the next card sees."""
        return situation.facts

    def causes(self, situation: Situation) -> Sequence[Event]:
        return ()

    def describe(self, snapshot: Snapshot) -> str:
        """In plain words, with the member as its subject: "gets @Veteran". Empty for mere bookkeeping."""
        raise NotImplementedError


@dataclass(frozen=True)
class AddRole(Effect):
    name = "add_role"
    role: int
    # How long they keep it, where that is not for good.
    seconds: int | None = None

    def why_skipped(self, situation: Situation) -> str:
        """A role that they hold for good is not ours to end."""
        return skipping.HELD_FOR_GOOD if self.seconds and situation.facts[HOLDS_FOR_GOOD.of(self.role)] else ""

    def apply(self, situation: Situation) -> Facts:
        """Earning a timed role again never shortens its time."""
        facts, until = situation.facts, None
        if self.seconds:
            until = max(facts.now + timedelta(seconds=self.seconds), facts[HOLDS_UNTIL.of(self.role)] or facts.now)
        return _with_role(facts, self.role, holds=True, until=until)

    def describe(self, snapshot: Snapshot) -> str:
        named = {"role": snapshot.role_name(self.role)}
        if self.seconds:
            return _("gets %(role)s for %(time)s") % {**named, "time": in_words(self.seconds)}
        return _("gets %(role)s") % named


@dataclass(frozen=True)
class RemoveRole(Effect):
    name = "remove_role"
    role: int

    def apply(self, situation: Situation) -> Facts:
        return _with_role(situation.facts, self.role, holds=False)

    def describe(self, snapshot: Snapshot) -> str:
        return _("loses %(role)s") % {"role": snapshot.role_name(self.role)}


def _with_role(facts: Facts, role: int, *, holds: bool, until: datetime | None = None) -> Facts:
    if not facts[BOT_CAN_CHANGE.of(role)]:
        return facts
    return facts.changing(
        {HOLDS.of(role): holds, HOLDS_UNTIL.of(role): until, HOLDS_FOR_GOOD.of(role): holds and not until}
    )


@dataclass(frozen=True)
class Pause(Effect):
    """The cards that follow run later."""

    name = "wait"
    seconds: int

    def describe(self, snapshot: Snapshot) -> str:
        return _("waits %(time)s") % {"time": in_words(self.seconds)}


@dataclass(frozen=True)
class MarkPassed(Effect):
    """Remembers that the member passed this card now."""

    name = "mark_passed"
    card: str = ""

    def apply(self, situation: Situation) -> Facts:
        return situation.facts.changing({PASSED_AT.of(self.card): situation.facts.now})

    def describe(self, snapshot: Snapshot) -> str:
        return ""
