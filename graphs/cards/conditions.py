import operator
import re
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document.durations import DAY, DurationField, just_under
from graphs.document.fields import ChoiceField, NumberField, PlaceholderField, TextField
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import ChannelField, RoleField
from graphs.language.catalogue import Boundaries, Condition, card
from graphs.language.effects import Effect, MarkPassed
from graphs.language.events import Situation
from graphs.language.facts import CHANNEL_PARENTS, DICE_ROLL, PASSED_AT
from graphs.language.placeholders import as_text, is_supplied, value_of
from graphs.language.samples import BOOSTER, CHANNEL, HAS_ROLE, ROLL, SECONDS_IN_SERVER, SECONDS_SINCE_PASSING
from tomori.discord.events import Member


@card("is_booster", label=_("Is a booster"), icon="💎", help=_("Whether the member boosts this server."))
class IsBooster(Condition):
    exact = True

    def holds(self, situation: Situation) -> bool:
        return situation.member.boosting_since is not None

    def boundaries(self) -> Boundaries:
        return {BOOSTER: [True, False]}


@card("has_role", label=_("Has role"), icon="🎖️", help=_("Whether the member has this role."))
class HasRole(Condition):
    exact = True
    role = RoleField(_("Role"))

    def holds(self, situation: Situation) -> bool:
        return situation.facts.has_role(self.role)

    def boundaries(self) -> Boundaries:
        return {f"{HAS_ROLE}{self.role}": [True, False]}


@card("in_channel", label=_("In channel"), icon="📍", help=_("Whether it happened here, or in a thread of it."))
class InChannel(Condition):
    exact = needs_channel = True
    channel = ChannelField(_("Channel"), help=_("A category covers all its channels."))

    def holds(self, situation: Situation) -> bool:
        return self.channel in (situation.event.channel_id, *situation.facts[CHANNEL_PARENTS])

    def boundaries(self) -> Boundaries:
        return {CHANNEL: [self.channel, None]}


@card("time_in_server", label=_("Time in the server"), icon="📅", help=_("Whether they joined this long ago."))
class TimeInServer(Condition):
    exact = True
    at_least = DurationField(_("At least"))

    def holds(self, situation: Situation) -> bool:
        joined_at = situation.member.joined_at
        return joined_at is not None and situation.facts.now - joined_at >= timedelta(seconds=self.at_least)

    def boundaries(self) -> Boundaries:
        return {SECONDS_IN_SERVER: [self.at_least, just_under(self.at_least)]}


ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def number_in(text: str) -> Decimal | None:
    return Decimal(text) if re.fullmatch(r"[-+]?[0-9]{1,20}(\.[0-9]{1,20})?(e[-+]?[0-9]{1,2})?", text) else None


@card("compare", label=_("Compare a value"), icon="⚖️", help=_("Tests a placeholder's value."))
class Compare(Condition):
    value = PlaceholderField(_("Value"))
    test = ChoiceField(
        _("Test"),
        {
            "=": _("is"),
            "!=": _("is not"),
            "<": _("is less than"),
            "<=": _("is at most"),
            ">": _("is more than"),
            ">=": _("is at least"),
            "contains": _("contains"),
        },
    )
    to = TextField(_("Compared with"), max_length=200, help=_("A number, or text in any case."))

    @property
    def exact(self) -> bool:  # type: ignore[override]
        return self.test != "contains"

    def holds(self, situation: Situation) -> bool:
        value = value_of(self.value, situation) if is_supplied(self.value, situation) else ""
        value = as_text(value) if isinstance(value, float) else value
        left, right = str(value.id if isinstance(value, Member) else value).strip().casefold(), self.to.strip()
        if self.test == "contains":
            return right.casefold() in left
        first, second = number_in(left), number_in(right)
        if first is None or second is None:
            return self.test not in ORDERINGS and (left == right.casefold()) == (self.test == "=")
        return bool({**ORDERINGS, "=": operator.eq, "!=": operator.ne}[self.test](first, second))

    def boundaries(self) -> Boundaries:
        number = number_in(self.to.strip())
        if number is None:
            return {self.value: [self.to, "…"]}
        middle = int(number) if number == int(number) else float(number)
        return {self.value: [middle, middle - 1, middle + 1]}

    def check(self, scope: Scope) -> Iterator[Problem]:
        is_number = self.value in ("level", "xp") and self.value not in scope.variables
        if (self.test in ORDERINGS or is_number) and number_in(self.to.strip()) is None:
            yield Problem("invalid", gettext("This test needs a number, such as 10 or 2.5."), field="to")


@card("chance", label=_("Chance"), icon="🎲", help=_("Yes this often, at random."))
class Chance(Condition):
    percent = NumberField(_("Percent"), low=1, high=99)

    def holds(self, situation: Situation) -> bool:
        return situation.facts[DICE_ROLL.of(self.id)] <= self.percent

    def boundaries(self) -> Boundaries:
        return {f"{ROLL}{self.id}": [self.percent, self.percent + 1]}


@card("once", label=_("Once per member"), icon="🔂", help=_("Yes once per member: ever, or per period."))
class Once(Condition):
    period = DurationField(_("Period"), required=False, help=_("Counted from their last yes. Empty means once ever."))

    def holds(self, situation: Situation) -> bool:
        last = situation.facts[PASSED_AT.of(self.id)]
        return last is None or bool(self.period and situation.facts.now - last >= timedelta(seconds=self.period))

    def effects(self, situation: Situation) -> list[Effect]:
        return [MarkPassed(self.id)]

    def boundaries(self) -> Boundaries:
        since = [just_under(self.period), self.period] if self.period else [365 * DAY]
        return {f"{SECONDS_SINCE_PASSING}{self.id}": [None, *since]}
