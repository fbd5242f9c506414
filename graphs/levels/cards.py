from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document.curves import MAX_LEVEL, MAX_XP
from graphs.document.fields import NumberField
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.value_fields import WhoField
from graphs.document.values import MAX_NUMBER
from graphs.language.catalogue import Action, Boundaries, Condition, Trigger, card
from graphs.language.effects import Effect
from graphs.language.events import LEVEL_UP, Event, Situation, level_ups
from graphs.language.facts import CURVE, LEVEL, XP, Facts
from graphs.levels import role_table
from graphs.levels.level_trigger import LevelTrigger
from graphs.levels.wordle.parser import MAX_GUESSES
from tomori.servers.snapshot import Snapshot

# Importing it registers its card.
__all__ = ["role_table"]

WORDLE_SOLVED = "wordle_solved"
MAX_AMOUNT = 1_000_000
ANY_NUMBER = (-MAX_NUMBER, MAX_NUMBER)


@dataclass(frozen=True)
class AddXp(Effect):
    name = "add_xp"
    amount: int

    def apply(self, situation: Situation) -> Facts:
        facts, xp = situation.facts, self._total(situation)
        return facts.changing({XP: xp, LEVEL: facts[CURVE].level_at(xp)})

    def causes(self, situation: Situation) -> Sequence[Event]:
        facts, channel_id = situation.facts, situation.event.channel_id
        return level_ups(facts[CURVE], situation.member, facts[XP], self._total(situation), channel_id)

    def _total(self, situation: Situation) -> int:
        return min(situation.facts[XP] + (0 if situation.member.is_bot else self.amount), MAX_XP)

    def describe(self, snapshot: Snapshot) -> str:
        return gettext("gets %(amount)d XP") % {"amount": self.amount}


@dataclass(frozen=True)
class RemoveXp(Effect):
    name = "remove_xp"
    amount: int

    def apply(self, situation: Situation) -> Facts:
        xp = situation.facts[XP] - self.amount
        return situation.facts.changing({XP: xp, LEVEL: situation.facts[CURVE].level_at(xp)})

    def describe(self, snapshot: Snapshot) -> str:
        return gettext("loses %(amount)d XP") % {"amount": self.amount}


def levels_among(*levels: int, lowest: int = 1) -> Boundaries:
    return {"level": [level for level in dict.fromkeys(levels) if lowest <= level <= MAX_LEVEL]}


@card("level_reached", label=_("Level reached"), icon="🎯", help=_("A member reaches this level."), kinds=["reward"])
class LevelReached(LevelTrigger):
    exact = True
    level = NumberField(_("Level"), low=1, high=MAX_LEVEL, formula_range=ANY_NUMBER)

    def levels(self) -> range:
        return range(self.level, self.level + 1)

    def boundaries(self) -> Boundaries:
        return levels_among(self.level, self.level - 1, self.level + 1)


@card("level_up", label=_("Level-up"), icon="📈", help=_("Any level-up, or every Nth one."), kinds=["reward"])
class LevelUp(LevelTrigger):
    every = NumberField(
        _("Every"), low=1, high=MAX_LEVEL, default=1, help=_("1 is every level. 5 is levels 5, 10, 15 and so on.")
    )

    def levels(self) -> range:
        return range(self.every, MAX_LEVEL + 1, self.every)

    def boundaries(self) -> Boundaries:
        return levels_among(self.every, self.every - 1, self.every + 1, 2 * self.every)


@card(
    "wordle_solved",
    label=_("Wordle solved"),
    icon="🟩",
    help=_("A member solves a current Wordle, by a pasted share or the Wordle app. Once per puzzle."),
    kinds=["reward"],
)
class WordleSolved(Trigger):
    event = WORDLE_SOLVED
    exact = True
    example = {"guesses": 4, "puzzle": 1234}
    supplies = {"guesses": _("how many guesses it took"), "puzzle": _("the puzzle's number")}
    max_guesses = NumberField(_("Most guesses"), low=1, high=MAX_GUESSES, default=MAX_GUESSES, formula_range=ANY_NUMBER)

    def matches(self, event: Event) -> bool:
        return bool(event.values["guesses"] <= self.max_guesses)

    def boundaries(self) -> Boundaries:
        return {"guesses": [each for each in (self.max_guesses, self.max_guesses + 1) if each <= MAX_GUESSES]}

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        if "guesses" not in values:
            return gettext("%(who)s solves the Wordle") % {"who": who}
        return gettext("%(who)s solves the Wordle in %(guesses)s/6") % {"who": who, "guesses": values["guesses"]}


@card("level_range", label=_("Level range"), icon="📏", help=_("Whether the member's level is within this range."))
class LevelRange(Condition):
    exact = True
    min_level = NumberField(_("From level"), low=0, high=MAX_LEVEL, default=0, formula_range=ANY_NUMBER)
    max_level = NumberField(_("Up to level"), low=0, high=MAX_LEVEL, default=MAX_LEVEL, formula_range=ANY_NUMBER)
    who = WhoField()

    def check(self, scope: Scope) -> Iterator[Problem]:
        if self.min_level > self.max_level and not self.formulas:
            yield Problem("invalid", gettext("The range ends before it starts. Swap its levels."), field="max_level")

    def holds(self, situation: Situation) -> bool:
        # In a jump over several levels, each level-up is judged at its own level.
        is_just_reached = situation.event.kind == LEVEL_UP and situation.who is None
        level = situation.event.values["level"] if is_just_reached else situation.facts[LEVEL]
        situation.note_gap(level - self.min_level)
        situation.note_gap(level - self.max_level)
        return self.covers(level)

    def covers(self, level: int) -> bool:
        return self.min_level <= level <= self.max_level

    def boundaries(self) -> Boundaries:
        if self.formulas:
            return levels_among(0, 1, MAX_LEVEL, lowest=0)
        start = [self.min_level, self.min_level - 1] if self.min_level else []
        end = [self.max_level, self.max_level + 1] if self.max_level < MAX_LEVEL else []
        return levels_among(*start, *end, lowest=0) if start or end else {}


class XpAction(Action):
    changes_standing = True

    def changes(self) -> Collection[str]:
        return ["xp", "level"]

    def boundaries(self) -> Boundaries:
        return {"xp": [0]}


@card("grant_xp", label=_("Grant XP"), icon="⭐", help=_("Adds to the member's XP."))
class GrantXp(XpAction):
    adds_up = True
    amount = NumberField(_("Amount"), low=1, high=MAX_AMOUNT, formula_range=(0, MAX_AMOUNT))
    who = WhoField()

    def effects(self, situation: Situation) -> list[Effect]:
        return [AddXp(self.amount)] if self.amount else []


@card("take_xp", label=_("Take XP"), icon="🔻", help=_("Lowers the member's XP, to 0 at most. They keep their roles."))
class TakeXp(XpAction):
    is_all_or_nothing = True
    amount = NumberField(_("Amount"), low=1, high=MAX_AMOUNT, formula_range=(0, MAX_XP))
    who = WhoField()

    def effects(self, situation: Situation) -> list[Effect]:
        return [RemoveXp(taken)] if (taken := min(self.amount, situation.facts[XP])) else []

    def boundaries(self) -> Boundaries:
        return {"xp": [0, 1000 if self.formulas else self.amount]}
