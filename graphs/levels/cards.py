from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.catalogue import Action, Condition, Trigger, card
from graphs.effects import Effect
from graphs.events import Event, Situation
from graphs.fields import NumberField
from graphs.levels.curves import MAX_LEVEL
from graphs.levels.wordle.reading import MAX_GUESSES
from graphs.levels.xp import LEVEL_UP
from graphs.problems import Problem
from graphs.scope import Scope
from tomori.servers.snapshot import Snapshot

WORDLE_SOLVED = "wordle_solved"


@dataclass(frozen=True)
class AddXp(Effect):
    amount: int

    def describe(self, snapshot: Snapshot) -> str:
        return gettext("gets %(amount)d XP") % {"amount": self.amount}


@card("level_reached", label=_("Level reached"), icon="🎯", help=_("A member reaches this level."), kinds=["reward"])
class LevelReached(Trigger):
    event = LEVEL_UP
    level = NumberField(_("Level"), low=1, high=MAX_LEVEL)

    def matches(self, event: Event) -> bool:
        return bool(event.values["level"] == self.level)


@card("level_up", label=_("Level-up"), icon="📈", help=_("Any level-up, or every Nth one."), kinds=["reward"])
class LevelUp(Trigger):
    event = LEVEL_UP
    every = NumberField(
        _("Every"), low=1, high=MAX_LEVEL, default=1, help=_("1 is every level. 5 is levels 5, 10, 15 and so on.")
    )

    def matches(self, event: Event) -> bool:
        return bool(event.values["level"] % self.every == 0)


@card(
    "wordle_solved",
    label=_("Wordle solved"),
    icon="🟩",
    help=_("A member solves a current Wordle, by a pasted share or the Wordle app. Once per puzzle."),
    kinds=["reward"],
)
class WordleSolved(Trigger):
    event = WORDLE_SOLVED
    supplies = {"guesses": _("how many guesses it took"), "puzzle": _("the puzzle's number")}
    max_guesses = NumberField(_("Most guesses"), low=1, high=MAX_GUESSES, default=MAX_GUESSES)

    def matches(self, event: Event) -> bool:
        return bool(event.values["guesses"] <= self.max_guesses)


@card("level_range", label=_("Level range"), icon="📏", help=_("Whether the member's level is within this range."))
class LevelRange(Condition):
    min_level = NumberField(_("From level"), low=0, high=MAX_LEVEL, default=0)
    max_level = NumberField(_("Up to level"), low=0, high=MAX_LEVEL, default=MAX_LEVEL)

    def check(self, scope: Scope) -> Iterator[Problem]:
        if self.min_level > self.max_level:
            yield Problem("invalid", gettext("The range ends before it starts. Swap its levels."), field="max_level")

    def holds(self, situation: Situation) -> bool:
        # In a jump over several levels, each level-up is judged at its own level.
        event = situation.event
        return self.covers(event.values["level"] if event.kind == LEVEL_UP else situation.facts.level)

    def covers(self, level: int) -> bool:
        return self.min_level <= level <= self.max_level


@card("grant_xp", label=_("Grant XP"), icon="⭐", help=_("Adds to the member's XP."))
class GrantXp(Action):
    amount = NumberField(_("Amount"), low=1, high=1_000_000)

    def effects(self, situation: Situation) -> list[Effect]:
        return [AddXp(self.amount)]
