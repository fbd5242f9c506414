from dataclasses import dataclass

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.catalogue import Action, Trigger, card
from graphs.effects import Effect
from graphs.events import Event, Situation
from graphs.fields import NumberField
from graphs.levels.curves import MAX_LEVEL
from graphs.levels.xp import LEVEL_UP
from tomori.servers.snapshot import Snapshot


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


@card("grant_xp", label=_("Grant XP"), icon="⭐", help=_("Adds to the member's XP."))
class GrantXp(Action):
    amount = NumberField(_("Amount"), low=1, high=1_000_000)

    def effects(self, situation: Situation) -> list[Effect]:
        return [AddXp(self.amount)]
