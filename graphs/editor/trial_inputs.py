"""The Test button's form: a field for each trait of a made-up event, and for each option of a command."""

from typing import Any

from django.utils.translation import gettext as _

from graphs.cards.branches import MAX_PORTS
from graphs.cards.interactions import ADDRESSEE
from graphs.cards.loops import MAX_ITERATIONS
from graphs.document.command_rules import OptionRules
from graphs.document.durations import DurationField, written
from graphs.document.fields import BadValue, BooleanField, ChoiceField, Field, NumberField, TextField, is_blank
from graphs.document.scope import Scope
from graphs.document.server_fields import ChannelField
from graphs.document.values import MAX_NUMBER, Mention, ValueType
from graphs.editor.value_inputs import DateInput, FractionField, as_input, input_for_type
from graphs.language.comparing import read_as
from graphs.language.facts import Types
from graphs.language.samples import (
    BOOSTER,
    CHANNEL,
    HAS_ROLE,
    MEMBER_COUNT,
    MEMBERS_FOUND,
    OUTCOME,
    OWNED_VALUE,
    ROLL,
    SECONDS_IN_SERVER,
    SECONDS_SINCE_PASSING,
    TEXT,
    TIME,
    Sample,
    limits_of,
    owner_of,
)
from graphs.language.supposing import PICKED_ID
from tomori.core.errors import Refused
from tomori.discord.events import Member


class MadeUpMemberInput(TextField):
    """The tested member's own name is them, and any other name is one other member."""

    def __init__(self, tested: Member) -> None:
        super().__init__("", max_length=100)
        self.tested = tested

    def clean(self, value: Any, scope: Scope) -> Any:
        name = super().clean(value, scope).strip()
        made_up = Mention.of(ValueType.MEMBER, self.tested.id if name == self.tested.name else PICKED_ID, name)
        return read_as(ValueType.MEMBER, name, scope.snapshot) or made_up


def input_for(trait: str, sample: Sample, scope: Scope, types: Types, tested: Member) -> Field[Any]:
    owner, theirs = owner_of(trait)
    if option := scope.command.options.get(trait):
        field = _option_input(f"{{{trait}}}", option)
    elif theirs.startswith(("member.", "server.")) and trait != MEMBER_COUNT:
        value_type = types.get(theirs, ValueType.NUMBER)
        field = input_for_type(value_type, f"{{{trait}}}", MadeUpMemberInput(tested), required=False)
    elif trait == ADDRESSEE:
        field = input_for_type(ValueType.MEMBER, _("The message was for"), MadeUpMemberInput(tested), required=False)
        field.help = _("%(name)s is the member whom the event is about.") % {"name": tested.name}
    elif trait.startswith(OWNED_VALUE) or types.get(trait) not in (None, ValueType.NUMBER, ValueType.TEXT):
        name = trait.removeprefix(OWNED_VALUE)
        field = input_for_type(
            types.get(name, ValueType.NUMBER), f"{{{name}}}", MadeUpMemberInput(tested), required=False
        )
    else:
        field = _card_input(theirs, scope) or _trait_input(theirs, sample[trait])
        field.label = f"{{{owner}}}: {field.label}" if owner else field.label
    field.takes_formula = False
    return field


def _card_input(trait: str, scope: Scope) -> Field[Any] | None:
    about = trait.split(":", 2)[-1]
    if trait.startswith(HAS_ROLE):
        return BooleanField(_("Has %(role)s") % {"role": scope.snapshot.role_name(about)}, default=False)
    if trait.startswith(ROLL):
        return NumberField(_("Roll at %(card)s, out of 100") % {"card": about}, low=1, high=100, default=1)
    if trait.startswith(OUTCOME):
        return NumberField(_("Outcome of %(card)s") % {"card": about}, low=1, high=MAX_PORTS, default=1)
    if trait.startswith(MEMBERS_FOUND):
        label, real = _("Made-up members that %(card)s finds") % {"card": about}, _("Empty means the real ones.")
        return NumberField(label, low=0, high=MAX_ITERATIONS + 1, required=False, help=real)
    if trait.startswith(SECONDS_SINCE_PASSING):
        label = _("Time since their last yes at %(card)s") % {"card": about}
        return DurationField(label, required=False, help=_("Empty means never."))
    return None


def _trait_input(trait: str, value: Any) -> Field[Any]:
    known: dict[str, Field[Any]] = {
        BOOSTER: BooleanField(_("Is a booster"), default=False),
        CHANNEL: ChannelField(_("Channel"), required=False),
        SECONDS_IN_SERVER: DurationField(_("Time in the server")),
        TEXT: TextField(_("Message"), max_length=4000, default=""),
        TIME: DateInput(_("Date and time"), help=_("In the server's time zone. Move it to let time pass.")),
    }
    label = {"level": _("Level"), "xp": _("XP")}.get(trait, f"{{{trait}}}")
    if type(value) is int:
        return known.get(trait) or NumberField(label, low=0, high=MAX_NUMBER)
    return known.get(trait) or TextField(label, max_length=2000, default="")


def _option_input(label: str, option: OptionRules) -> Field[Any]:
    """It takes what Discord would let a member send."""
    required, (low, high) = option.required, limits_of(option)
    if option.choices or option.type == "boolean":
        choices = {each: each for each in option.choices} or {"yes": _("yes"), "no": _("no")}
        return ChoiceField(label, choices, required=required)
    if option.type == "integer":
        return NumberField(label, low=int(low), high=int(high), required=required)
    if option.type == "number":
        return FractionField(label, low=low, high=high, required=required)
    return input_for_type(option.value_type, label, TextField("", max_length=100), required=required)


def read_input(field: Field[Any], value: Any, scope: Scope) -> Any:
    is_left_empty = is_blank(value) and (field.kind == "list" or value != [])
    try:
        return field.default if is_left_empty and not field.required else field.load(field.clean(value, scope))
    except BadValue as error:
        raise Refused(f"{field.label}: {error}") from None


def shown_input(field: Field[Any], value: Any, scope: Scope) -> Any:
    if type(value) is int and isinstance(field, DurationField | ChannelField):
        return written(value) if isinstance(field, DurationField) else str(value)
    if isinstance(value, bool) and isinstance(field, ChoiceField):
        return "yes" if value else "no"
    return as_input(value, scope)
