"""Made-up events, for the Test button, rehearsals and validation.

A sample is a kind of event and its traits. A trait is a placeholder's name, such as "level", or one of those below.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from graphs.document.curves import MEE6, Curve
from graphs.document.durations import DAY
from graphs.document.scope import Scope
from graphs.language import facts
from graphs.language.events import LEVEL_UP, Event, Situation
from graphs.language.facts import Fact, Facts, supposed_facts
from tomori.discord.events import Member
from tomori.servers.snapshot import parents_among

ACCEPTS_DMS = ":dms"
BOOSTER = ":booster"
CHANNEL = ":channel"
SECONDS_IN_SERVER = ":stay"
TEXT = ":text"
# Each of these is followed by the id of a role or a card.
HAS_ROLE = ":role:"
ROLE_SECONDS_LEFT = ":left:"
ROLL = ":roll:"
SECONDS_SINCE_PASSING = ":passed:"

USUAL: dict[str, Any] = {ACCEPTS_DMS: True, BOOSTER: False, CHANNEL: None, SECONDS_IN_SERVER: 30 * DAY, TEXT: ""}
NOW = datetime(2030, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Sample:
    """Of "level" and "xp", the one that is left out follows from the other."""

    kind: str
    traits: Mapping[str, Any] = field(default_factory=dict)
    curve: Curve = MEE6

    def __getitem__(self, trait: str) -> Any:
        if trait in self.traits:
            return self.traits[trait]
        if trait == "xp":
            return self.curve.xp_for(self._number("level"))
        if trait == "level":
            return self.curve.level_at(self._number("xp"))
        return 1 if trait.startswith(ROLL) else USUAL.get(trait)

    def _number(self, trait: str) -> int:
        """A command's option may be called level or xp, and hold anything."""
        value = self.traits.get(trait)
        return max(value, 0) if type(value) is int else 0

    def but(self, changes: Mapping[str, Any]) -> "Sample":
        """A level-up keeps its level when the XP changes, since a jump reaches a level with XP to spare."""
        outdated = {"xp"} if "level" in changes else {"level"} if "xp" in changes and self.kind != LEVEL_UP else set()
        kept = {trait: value for trait, value in self.traits.items() if trait not in outdated}
        return replace(self, traits={**kept, **changes})

    @property
    def is_possible(self) -> bool:
        """Whether a member could have this level with this XP."""
        level, xp = self.traits.get("level"), self.traits.get("xp")
        if type(level) is not int or type(xp) is not int:
            return True
        return self.curve.level_at(xp) >= level if self.kind == LEVEL_UP else self.curve.level_at(xp) == level

    def each(self, prefix: str) -> dict[str, Any]:
        return {name.removeprefix(prefix): value for name, value in self.traits.items() if name.startswith(prefix)}

    def situation(self, scope: Scope, *, name: str = "Alex") -> Situation:
        member = Member(
            id=1,
            name=name,
            role_ids=tuple(int(role) for role, held in self.each(HAS_ROLE).items() if held),
            joined_at=NOW - timedelta(seconds=self[SECONDS_IN_SERVER]),
            boosting_since=NOW if self[BOOSTER] else None,
        )
        # An event's own values stay as they are, while effects change the member's level and XP.
        of_the_member = {"level", "xp"} - {*scope.variables, *(["level"] if self.kind == LEVEL_UP else [])}
        values = {name: value for name, value in self.traits.items() if name[0] != ":" and name not in of_the_member}
        event = Event(self.kind, member, values, self[CHANNEL], text=self[TEXT])
        return Situation(event, Facts(supposed_facts(member, self._facts(scope, member)), NOW))

    def _facts(self, scope: Scope, member: Member) -> dict[Fact[Any], Any]:
        xp, level = (value if type(value := self[trait]) is int else 0 for trait in ("xp", "level"))
        known: dict[Fact[Any], Any] = {
            facts.SERVER_NAME: str(scope.snapshot.server),
            facts.SNAPSHOT: scope.snapshot,
            facts.CURVE: self.curve,
            facts.XP: max(xp, 0),
            facts.LEVEL: level,
            facts.ACCEPTS_DMS: self[ACCEPTS_DMS],
            facts.CHANNEL_PARENTS: parents_among(self[CHANNEL], scope.snapshot.channels),
        }
        known |= {facts.DICE_ROLL.of(card): roll for card, roll in self.each(ROLL).items()}
        for card, ago in self.each(SECONDS_SINCE_PASSING).items():
            known[facts.PASSED_AT.of(card)] = None if ago is None else NOW - timedelta(seconds=ago)
        for role, left in self.each(ROLE_SECONDS_LEFT).items():
            if left is not None and int(role) in member.role_ids:
                known[facts.HOLDS_UNTIL.of(int(role))] = NOW + timedelta(seconds=left)
        return known
