"""The effects that change values, and the record of a run that failed."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self

from django.utils.translation import gettext as _

from graphs.document.durations import in_words
from graphs.document.failures import failure_in_words
from graphs.document.graph import Json
from graphs.document.values import Typed
from graphs.language.effects import HIDDEN_TEXT, Effect
from graphs.language.events import Situation
from graphs.language.facts import SCRATCH, Facts, Stored, fact_of_value
from tomori.servers.snapshot import Snapshot

SET, ADD, REMOVE, CLEAR = "set", "add", "remove", "clear"


@dataclass(frozen=True)
class ChangeValue(Effect):
    """`value` is the name, and `shown` what it became, gained or lost, in a few words."""

    name = "change_value"
    value: str
    change: str
    shown: str = ""
    seconds: int | None = None
    # All that it holds afterwards. The run log keeps none of these.
    result: Typed | None = None
    expires_at: datetime | None = None
    # For a value of a message or of a speaker.
    owner_id: int = 0

    @property
    def is_scratch(self) -> bool:
        return "." not in self.value

    def details(self) -> Json:
        return {"value": self.value, "change": self.change, "shown": self.shown, "seconds": self.seconds}

    def without_text(self) -> Self:
        return replace(self, shown=HIDDEN_TEXT)

    def apply(self, situation: Situation) -> Facts:
        facts = situation.facts
        assert self.result
        if self.is_scratch:
            return facts.changing({SCRATCH: {**facts.scratch, self.value: self.result}})
        stored = Stored() if self.result.is_empty else Stored(self.result.value, self.expires_at)
        return facts.changing({fact_of_value(self.value, self.owner_id): stored})

    def describe(self, snapshot: Snapshot) -> str:
        text = {
            SET: _("{%(name)s} becomes “%(value)s”"),
            ADD: _("“%(value)s” is added to {%(name)s}"),
            REMOVE: _("“%(value)s” is taken from {%(name)s}"),
            CLEAR: _("{%(name)s} is cleared"),
        }[self.change] % {"name": self.value, "value": self.shown}
        if self.seconds:
            return _("%(change)s, for %(time)s") % {"change": text, "time": in_words(self.seconds)}
        return text


@dataclass(frozen=True)
class ClearForEveryone(Effect):
    name = "clear_for_everyone"
    value: str

    def apply(self, situation: Situation) -> Facts:
        return situation.facts.cleared_for_everyone(self.value)

    def describe(self, snapshot: Snapshot) -> str:
        return _("{%(name)s} is cleared for every member") % {"name": self.value}


@dataclass(frozen=True)
class Failure(Effect):
    """Why a run was undone. It is never performed."""

    name = "failure"
    code: str
    about: dict[str, str | int] = field(default_factory=dict, hash=False)

    def describe(self, snapshot: Snapshot) -> str:
        return _("the run is undone. %(reason)s") % {"reason": failure_in_words(self.code, self.about)}
