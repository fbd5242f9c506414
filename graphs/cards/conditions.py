from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from graphs.document.durations import DAY, DurationField, just_under
from graphs.document.fields import NumberField
from graphs.document.server_fields import ChannelField, RoleField
from graphs.document.value_fields import WhoField
from graphs.document.values import MAX_NUMBER
from graphs.language.catalogue import Boundaries, Condition, card
from graphs.language.effects import Effect, MarkPassed
from graphs.language.events import Situation
from graphs.language.facts import CHANNEL_PARENTS, DICE_ROLL, PASSED_AT
from graphs.language.samples import BOOSTER, CHANNEL, HAS_ROLE, ROLL, SECONDS_IN_SERVER, SECONDS_SINCE_PASSING


@card("is_booster", label=_("Is a booster"), icon="💎", help=_("Whether the member boosts this server."))
class IsBooster(Condition):
    exact = True
    who = WhoField()

    def holds(self, situation: Situation) -> bool:
        return situation.member.boosting_since is not None

    def boundaries(self) -> Boundaries:
        return {BOOSTER: [True, False]}


@card("has_role", label=_("Has role"), icon="🎖️", help=_("Whether the member has this role."))
class HasRole(Condition):
    exact = True
    role = RoleField(_("Role"))
    who = WhoField()

    def holds(self, situation: Situation) -> bool:
        return bool(self.role) and situation.facts.has_role(self.role)

    def boundaries(self) -> Boundaries:
        return {f"{HAS_ROLE}{self.role}": [True, False]} if self.role else {}


@card("in_channel", label=_("In channel"), icon="📍", help=_("Whether it happened here, or in a thread of it."))
class InChannel(Condition):
    exact = needs_channel = True
    channel = ChannelField(_("Channel"), help=_("A category covers all its channels."))

    def holds(self, situation: Situation) -> bool:
        return self.channel in (situation.event.channel_id, *situation.facts[CHANNEL_PARENTS])

    def boundaries(self) -> Boundaries:
        return {CHANNEL: [self.channel or None, None]}


@card("time_in_server", label=_("Time in the server"), icon="📅", help=_("Whether they joined this long ago."))
class TimeInServer(Condition):
    exact = True
    at_least = DurationField(_("At least"))
    who = WhoField()

    def holds(self, situation: Situation) -> bool:
        joined_at = situation.member.joined_at
        return joined_at is not None and situation.facts.now - joined_at >= timedelta(seconds=self.at_least)

    def boundaries(self) -> Boundaries:
        return {SECONDS_IN_SERVER: [self.at_least, just_under(self.at_least)]}


@card("chance", label=_("Chance"), icon="🎲", help=_("Yes this often, at random."))
class Chance(Condition):
    percent = NumberField(_("Percent"), low=1, high=99, formula_range=(-MAX_NUMBER, MAX_NUMBER))

    def holds(self, situation: Situation) -> bool:
        return situation.facts[DICE_ROLL.of(situation.draw())] <= self.percent

    def boundaries(self) -> Boundaries:
        return {f"{ROLL}{self.id}": [1, 100] if self.formulas else [self.percent, self.percent + 1]}


@card("once", label=_("Once per member"), icon="🔂", help=_("Yes once per member: ever, or per period."))
class Once(Condition):
    period = DurationField(_("Period"), required=False, help=_("Counted from their last yes. Empty means once ever."))
    who = WhoField()

    def holds(self, situation: Situation) -> bool:
        last = situation.facts[PASSED_AT.of(self.id)]
        return last is None or bool(self.period and situation.facts.now - last >= timedelta(seconds=self.period))

    def effects(self, situation: Situation) -> list[Effect]:
        return [MarkPassed(self.id)]

    def boundaries(self) -> Boundaries:
        since = [just_under(self.period), self.period] if self.period else [365 * DAY]
        return {f"{SECONDS_SINCE_PASSING}{self.id}": [None, *since]}
