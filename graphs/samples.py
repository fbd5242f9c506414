"""Made-up events, for the Test button, rehearsals and validation.

A sample is a kind of event and its traits. A trait is a placeholder's name, such as "level", or one of those below.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

from graphs.durations import DAY
from graphs.events import Event, Facts, Situation
from graphs.scope import Scope
from tomori.discord.events import Member

BOOSTER = ":booster"
CHANNEL = ":channel"
SECONDS_IN_SERVER = ":stay"
TEXT = ":text"
# Each of these is followed by the id of a role or a card.
HAS_ROLE = ":role:"
ROLL = ":roll:"
SECONDS_SINCE_PASSING = ":passed:"

USUAL: dict[str, Any] = {"level": 0, "xp": 0, BOOSTER: False, CHANNEL: None, SECONDS_IN_SERVER: 30 * DAY, TEXT: ""}
NOW = datetime(2030, 1, 1, tzinfo=UTC)
# Never thrown, since a sample fixes every roll.
NO_DICE = Random(0)


class Rolls(dict[str, int]):
    """A made-up member is lucky, unless the sample says otherwise."""

    def __missing__(self, card_id: str) -> int:
        return 1

    def __contains__(self, card_id: object) -> bool:
        return True


@dataclass(frozen=True)
class Sample:
    kind: str
    traits: Mapping[str, Any] = field(default_factory=dict)

    def __getitem__(self, trait: str) -> Any:
        return self.traits.get(trait, 1 if trait.startswith(ROLL) else USUAL.get(trait))

    def but(self, changes: Mapping[str, Any]) -> "Sample":
        return Sample(self.kind, {**self.traits, **changes})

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
        values = {trait: value for trait, value in self.traits.items() if not trait.startswith(":")}
        values.setdefault("level", self["level"])
        passed = self.each(SECONDS_SINCE_PASSING)
        facts = Facts(
            str(scope.snapshot.server),
            NOW,
            NO_DICE,
            level=self["level"],
            xp=self["xp"],
            channel_parents=scope.parents_of(self[CHANNEL]),
            passed_at={card: NOW - timedelta(seconds=ago) for card, ago in passed.items() if ago is not None},
            rolls=Rolls(self.each(ROLL)),
        )
        return Situation(Event(self.kind, member, values, self[CHANNEL], text=self[TEXT]), facts)
