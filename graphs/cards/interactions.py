"""A press is an event of its own, so nothing waits for it and a button works for as long as its card is there."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document.fields import BooleanField, Field, TextField
from graphs.document.message_fields import NameField, RecordField
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import RoleField
from graphs.document.value_fields import ListField
from graphs.document.values import Mention, ValueType
from graphs.language import message_effects
from graphs.language.catalogue import Action, Boundaries, Trigger, card
from graphs.language.effects import Effect
from graphs.language.events import BUTTON_PRESSED, FORM_SUBMITTED, MENU_CHOSEN, Event, Situation
from graphs.language.samples import HAS_ROLE, SOMEONE_ELSE, TEXT, THEMSELVES
from tomori.discord import components
from tomori.discord.events import Payload

ADDRESSEE = "addressee"
MAX_GATE_ROLES = 25
# A long answer still fits in an embed's field.
SHORT_ANSWER, LONG_ANSWER = 200, 1000

QUESTION: dict[str, Field[Any]] = {
    "name": NameField(_("Name"), help=_("The placeholder that holds the answer.")),
    "label": TextField(_("Question"), max_length=components.MAX_FORM_LABEL),
    "long": BooleanField(_("Several lines"), default=False),
    "optional": BooleanField(_("Optional"), default=False),
}


class Named(Trigger):
    """Its event's text is the name of the button, the menu or the form."""

    is_interaction = has_message = True
    fixed = (TEXT,)
    example = {TEXT: ""}
    supplies = {ADDRESSEE: _("the member whom the message was for")}
    types = {ADDRESSEE: ValueType.MEMBER}
    name = NameField(_("Name"))

    def refusal(self, event: Event) -> str:
        return ""

    def matches(self, event: Event) -> bool:
        return event.text == self.name and not self.refusal(event)

    def boundaries(self) -> Boundaries:
        return {TEXT: [self.name], ADDRESSEE: [SOMEONE_ELSE]}


class Pressed(Named):
    only_addressee = BooleanField(_("Only the member whom the message was for"), default=False)
    roles = ListField(
        _("Only for these roles"), RoleField(_("Role"), no_formula=True), most=MAX_GATE_ROLES, required=False
    )

    def refusal(self, event: Event) -> str:
        addressee = event.values.get(ADDRESSEE)
        if self.only_addressee and not (isinstance(addressee, Mention) and addressee.id == event.member.id):
            return gettext("This is for someone else.")
        if self.roles and set(self.roles).isdisjoint(event.member.role_ids):
            return gettext("This needs one of these roles: %(roles)s") % {
                "roles": " ".join(f"<@&{each}>" for each in self.roles)
            }
        return ""

    def boundaries(self) -> Boundaries:
        addressees = [THEMSELVES, SOMEONE_ELSE] if self.only_addressee else [SOMEONE_ELSE]
        gate = {f"{HAS_ROLE}{role}": [not place, bool(place)] for place, role in enumerate(self.roles or ())}
        return {TEXT: [self.name], ADDRESSEE: addressees, **gate}

    def limited_by(self) -> list[str]:
        return [*([ADDRESSEE] if self.only_addressee else []), *(f"{HAS_ROLE}{role}" for role in self.roles or ())]

    def traits_for(self, member: Mapping[str, Any]) -> Mapping[str, Any]:
        """A real member keeps their roles, and may so be refused."""
        traits, is_real = super().traits_for(member), "xp" in member
        return {trait: each for trait, each in traits.items() if not (is_real and trait.startswith(HAS_ROLE))} | dict(
            member
        )


@card("button_pressed", label=_("Button pressed"), icon="🔘", help=_("Someone presses a button of this graph."))
class ButtonPressed(Pressed):
    event = BUTTON_PRESSED

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s presses “%(name)s”") % {"who": who, "name": values.get(TEXT, "…")}


@card("menu_chosen", label=_("Menu option chosen"), icon="📋", help=_("Someone chooses from a menu of this graph."))
class MenuChosen(Pressed):
    event = MENU_CHOSEN
    supplies = {
        **Named.supplies,
        "choice": _("the first option that they chose"),
        "choices": _("all that they chose"),
        "role": _("the first role that they chose"),
        "roles": _("all the roles that they chose"),
    }
    types = {
        **Named.types,
        "choice": ValueType.TEXT,
        "choices": ValueType.TEXT_LIST,
        "role": ValueType.ROLE,
        "roles": ValueType.ROLE_LIST,
    }

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s chooses from “%(name)s”") % {"who": who, "name": values.get(TEXT, "…")}


@card("form_submitted", label=_("Form sent"), icon="📝", help=_("Someone sends this form, which “Show form” opens."))
class FormSubmitted(Named):
    event = FORM_SUBMITTED
    title = TextField(_("Title"), max_length=components.MAX_FORM_LABEL)
    questions = ListField(_("Questions"), RecordField(_("Question"), QUESTION), most=components.MAX_QUESTIONS)

    def own_names(self) -> list[str]:
        return [each["name"] for each in self.questions or ()]

    def boundaries(self) -> Boundaries:
        return {**super().boundaries(), **{name: [f"‹{name}›"] for name in self.own_names()}}

    def form(self, custom_id: str) -> Payload:
        questions = [
            components.question(
                each["name"],
                each["label"],
                long=each["long"],
                required=not each["optional"],
                max_length=LONG_ANSWER if each["long"] else SHORT_ANSWER,
            )
            for each in self.questions
        ]
        return components.form(custom_id, self.title, questions)

    def check(self, scope: Scope) -> Iterator[Problem]:
        yield from self.own_name_problems("questions")

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s sends the form “%(name)s”") % {"who": who, "name": values.get(TEXT, "…")}


@card("show_form", label=_("Show form"), icon="🗒️", help=_("Answers a command or a press by opening a form."))
class ShowForm(Action):
    name = NameField(_("Form"), help=_("The name on its “Form sent” card, which holds the questions."))

    def effects(self, situation: Situation) -> list[Effect]:
        return [message_effects.ShowForm(self.name)]
