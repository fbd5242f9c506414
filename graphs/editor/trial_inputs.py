"""The Test button's form: a field for each trait of a made-up event, and for each option of a command."""

import math
from typing import Any

from django.utils.translation import gettext as _

from graphs.document.command_rules import OptionRules
from graphs.document.durations import DurationField, written
from graphs.document.fields import BadValue, BooleanField, ChoiceField, Field, NumberField, TextField, is_blank
from graphs.document.scope import Scope
from graphs.document.server_fields import ChannelField, RoleField, ServerField
from graphs.language.events import Mention
from graphs.language.samples import (
    BOOSTER,
    CHANNEL,
    HAS_ROLE,
    ROLL,
    SECONDS_IN_SERVER,
    SECONDS_SINCE_PASSING,
    TEXT,
    Sample,
)
from tomori.core.errors import Refused
from tomori.discord.events import Member

# Discord's bounds on an option.
LARGEST_NUMBER = 2**53 - 1
LONGEST_TEXT = 6000


class FractionField(Field[float]):
    kind = "text"

    def __init__(self, label: str, *, low: float, high: float, **options: Any) -> None:
        super().__init__(label, **options)
        self.low, self.high = low, high

    def clean(self, value: Any, scope: Scope) -> float:
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not self.low <= number <= self.high:
            raise BadValue(
                "invalid", _("Enter a number from %(low)s to %(high)s.") % {"low": self.low, "high": self.high}
            )
        return int(number) if number.is_integer() else number


def input_for(trait: str, sample: Sample, scope: Scope) -> Field[Any]:
    if option := scope.command.options.get(trait):
        return _option_input(f"{{{trait}}}", option)
    about = trait.split(":", 2)[-1]
    if trait.startswith(HAS_ROLE):
        return BooleanField(_("Has %(role)s") % {"role": scope.snapshot.role_name(about)}, default=False)
    if trait.startswith(ROLL):
        return NumberField(_("Roll at %(card)s, out of 100") % {"card": about}, low=1, high=100, default=1)
    if trait.startswith(SECONDS_SINCE_PASSING):
        label = _("Time since their last yes at %(card)s") % {"card": about}
        return DurationField(label, required=False, help=_("Empty means never."))
    known: dict[str, Field[Any]] = {
        BOOSTER: BooleanField(_("Is a booster"), default=False),
        CHANNEL: ChannelField(_("Channel"), required=False),
        SECONDS_IN_SERVER: DurationField(_("Time in the server")),
        TEXT: TextField(_("Message"), max_length=4000, default=""),
    }
    label = {"level": _("Level"), "xp": _("XP")}.get(trait, f"{{{trait}}}")
    if type(sample[trait]) is int:
        return known.get(trait) or NumberField(label, low=0, high=2**53 - 1)
    if type(sample[trait]) is bool:
        return known.get(trait) or BooleanField(label, default=False)
    return known.get(trait) or TextField(label, max_length=2000, default="")


def read_input(field: Field[Any], value: Any, scope: Scope) -> Any:
    try:
        return field.default if is_blank(value) and not field.required else field.load(field.clean(value, scope))
    except BadValue as error:
        raise Refused(f"{field.label}: {error}") from None


def shown_input(field: Field[Any], value: Any) -> Any:
    if value is None or not isinstance(field, DurationField | ServerField):
        return value
    return written(value) if isinstance(field, DurationField) else str(value)


def _option_input(label: str, option: OptionRules) -> Field[Any]:
    """It takes what Discord would let a member send."""
    required, (low, high) = option.required, _limits(option)
    if option.choices or option.type == "boolean":
        choices = {each: each for each in option.choices} or {"yes": _("yes"), "no": _("no")}
        return ChoiceField(label, choices, required=required)
    fields: dict[str, Field[Any]] = {
        "integer": NumberField(label, low=int(low), high=int(high), required=required),
        "number": FractionField(label, low=low, high=high, required=required),
        "role": RoleField(label, required=required),
        "channel": ChannelField(label, required=required),
    }
    return fields.get(option.type) or TextField(label, max_length=LONGEST_TEXT, required=required)


def _limits(option: OptionRules) -> tuple[float, float]:
    low, high = option.min_value, option.max_value
    return -LARGEST_NUMBER if low is None else low, LARGEST_NUMBER if high is None else high


def example_options(scope: Scope) -> dict[str, Any]:
    """A text option keeps the example that every sample has."""
    examples: dict[str, Any] = {}
    for name, option in scope.command.options.items():
        low, high = _limits(option)
        roles, number = scope.snapshot.live_roles(), min(max(1, low), high)
        by_type = {
            "boolean": "yes",
            "integer": number,
            "number": number,
            "user": "Sam",
            "role": roles[-1].pk if roles else None,
            "channel": next(iter(scope.channel_names), None),
        }
        if option.choices or option.type in by_type:
            examples[name] = option.choices[0] if option.choices else by_type[option.type]
    return examples


def option_values(sample: Sample, scope: Scope) -> dict[str, Any]:
    """The form's values as a real use gives them to the graph. One that was left out reads as empty."""
    values: dict[str, Any] = {}
    for name, option in scope.command.options.items():
        if is_blank(value := sample[name]):
            values[name] = ""
        elif option.type == "user":
            values[name] = Member(2, name=value)
        elif option.type == "role":
            values[name] = Mention(f"<@&{value}>", scope.snapshot.role_name(value))
        elif option.type == "channel":
            values[name] = Mention(f"<#{value}>", scope.snapshot.channel_name(value))
    return values
