"""How a card names the message or thread that it makes, and finds those that earlier cards named."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.formulas import Constant
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.value_fields import ValueNameField
from graphs.document.values import MessageRef, Typed, ValueType
from graphs.language.catalogue import Assignment, CardType
from graphs.language.effects import Effect
from graphs.language.evaluating import value_named
from graphs.language.events import Situation
from graphs.language.facts import NEW_ID
from graphs.language.names import STORED_FOR, member_named, message_of, place_of
from graphs.language.value_effects import SET, ChangeValue
from tomori.discord.events import Member


def new_id(situation: Situation) -> int:
    situation.notes.new_ids += 1
    return situation.facts[NEW_ID.of((situation.facts.now, situation.notes.new_ids))]


def message_named(name: str | None, situation: Situation) -> MessageRef:
    """No name means the event's message."""
    message = value_named(name, situation).value if name else message_of(situation.event)
    if not isinstance(message, MessageRef):
        raise RunFailed(failures.NO_MESSAGE, name=name or "message")
    return message


def members_named(names: Iterable[str], situation: Situation) -> list[Member]:
    """Each name holds a member or a list of them. Those who have left are passed over."""
    values = (value_named(name, situation) for name in names)
    mentions = [each for value in values for each in (value.or_empty if value.type.is_list else [value.value])]
    situation.notes.spend(10 * len(mentions))
    return [member for each in dict.fromkeys(mentions) if (member := member_named(each, situation))]


class NamesWhatItMakes(CardType):
    """For a card with a field `save_as`."""

    makes: ClassVar[ValueType]

    @staticmethod
    def field(*, advanced: bool = True) -> ValueNameField:
        about = _("Such as poll. One such as server.poll is stored.")
        return ValueNameField(_("Name for later cards"), required=False, advanced=advanced, help=about)

    @property
    def saved_name(self) -> str:
        return str(self.values["save_as"]) if "save_as" in self.filled else ""

    def assignments(self) -> Sequence[Assignment]:
        return [Assignment("save_as", self.saved_name, Constant(Typed(self.makes, None)))] if self.saved_name else []

    def names_in(self, field: str) -> list[str]:
        return [self.saved_name] if field == "save_as" and "." in self.saved_name else super().names_in(field)

    def saved(self, made: Typed, situation: Situation) -> list[Effect]:
        if not self.saved_name:
            return []
        name, owner_id = place_of(self.saved_name, situation)
        return [ChangeValue(name, SET, made.type.label, result=made, owner_id=owner_id)]

    def check(self, scope: Scope) -> Iterator[Problem]:
        if self.saved_name.rpartition(".")[0] not in ("", *STORED_FOR):
            message = gettext("Give one short word here, and store that with “Set value”.")
            yield Problem("invalid", message, field="save_as")
        yield from super().check(scope)
