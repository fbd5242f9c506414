"""Fields that name a value, a member, or hold a formula of any type."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from graphs.document.fields import BadValue, ChangeId, Field, PlaceholderField, TextField, is_blank
from graphs.document.formulas import MAX_LENGTH, PLACEHOLDER, ROLE_OR_CHANNEL, BadFormula, Formula, parse
from graphs.document.graph import Json
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import ChannelField, RoleField, ServerField, id_in
from graphs.document.values import Mention, Typed, ValueType
from tomori.core.text import Label

EVENTS_MEMBER = "member"
WHO, WHO_HELP = gettext_lazy("Who"), gettext_lazy("Empty means the member whom the event is about.")
BY_SIGIL: dict[str, ServerField] = {"@": RoleField("", no_formula=True), "#": ChannelField("", no_formula=True)}


class WhoField(PlaceholderField):
    """The name of the member whom a card is about."""

    kind = "who"

    def __init__(self, label: Label = WHO, *, help: Label = WHO_HELP, **options: Any) -> None:
        super().__init__(label, holds=(ValueType.MEMBER,), required=False, help=help, **options)


class MembersField(PlaceholderField):
    """The name of a member, or of a list of them."""

    kind = "who"

    def __init__(self, label: Label) -> None:
        super().__init__(label, holds=(ValueType.MEMBER, ValueType.MEMBER_LIST))


class ValueNameField(PlaceholderField):
    """The name of a value that a card sets. With `stored=False` it can only be one that lasts for the run."""

    kind = "value_name"

    def __init__(self, label: Label, *, stored: bool = True, **options: Any) -> None:
        super().__init__(label, **options)
        self.stored = stored

    def clean(self, value: Any, scope: Scope) -> str:
        name = value.strip().removeprefix("{").removesuffix("}") if isinstance(value, str) else ""
        if self.stored and not re.fullmatch(r"(?=.{1,40}$)([\w-]+\.)*[^\W\d]\w*", name):
            raise BadValue("invalid", _("Give a name such as member.points, server.pot or roll, with no spaces."))
        if not self.stored and not re.fullmatch(r"[^\W\d]\w{0,19}", name):
            raise BadValue("invalid", _("Give one short word, such as winner."))
        return name

    def names_in(self, stored: Any) -> list[str]:
        """The card says whether it reads the value too."""
        return []

    def describe(self) -> Json:
        return super().describe() | {"stored": self.stored}


def _server_field_of(stored: Any) -> ServerField | None:
    if not (isinstance(stored, str) and ROLE_OR_CHANNEL.fullmatch(stored)):
        return None
    return BY_SIGIL[stored[1]]


def as_mention(text: str, sigil: str, scope: Scope) -> str:
    """The markup of the role or channel that this names. Raises `BadValue`."""
    field = BY_SIGIL[sigil]
    return Mention.of(ValueType(field.kind), field.clean(text, scope)).markup


class MayNameRoleOrChannel(Field[Any]):
    """Such a field stores the role or channel as Discord's markup, so that renaming it breaks nothing."""

    takes_formula = True

    def __init__(self, label: Label, *, max_length: int, **options: Any) -> None:
        super().__init__(label, **options)
        self.text = TextField(label, max_length=max_length)

    def from_result(self, result: Typed) -> Any:
        return result

    def describe(self) -> Json:
        return super().describe() | {"max_length": self.text.max_length}

    def show(self, stored: Any, scope: Scope) -> str:
        field = _server_field_of(stored)
        return field.show(id_in(stored), scope) if field else str(stored)

    def check(self, value: Any, scope: Scope) -> Iterator[Problem]:
        if field := _server_field_of(value):
            yield from field.check(id_in(value), scope)

    def with_ids_changed(self, stored: Any, change: ChangeId) -> Any:
        field = _server_field_of(stored)
        changed = change(field, str(id_in(stored))) if field else stored
        return stored if changed == str(id_in(stored)) else changed


class FormulaField(MayNameRoleOrChannel):
    """On a card in a run, it reads as a `Typed`. Elsewhere it reads as its text."""

    kind = "formula"

    def __init__(self, label: Label, *, gives: ValueType | None = None, **options: Any) -> None:
        super().__init__(label, max_length=MAX_LENGTH, **options)
        self.result_type = gives

    def formula_in(self, stored: Any) -> Formula:
        return parse(str(stored))

    def clean(self, value: Any, scope: Scope) -> str:
        if isinstance(value, bool | float):
            value = ("yes" if value else "no") if isinstance(value, bool) else f"{value:.9f}".rstrip("0").rstrip(".")
        text = self.text.clean(value, scope).strip()
        if text[:1] in BY_SIGIL:
            return as_mention(text, text[0], scope)
        if _server_field_of(text):
            return as_mention(text, text[1], scope)
        return self.clean_formula(text)

    def hint(self) -> str:
        return "formula"


class OperandField(MayNameRoleOrChannel):
    """What a value is compared with: plain text, or a formula if it holds a placeholder."""

    kind = "operand"

    def __init__(self, label: Label, **options: Any) -> None:
        super().__init__(label, max_length=200, **options)

    def formula_in(self, stored: Any) -> Formula | None:
        with suppress(BadFormula):
            return parse(stored) if isinstance(stored, str) and PLACEHOLDER.search(stored) else None
        return None

    def clean(self, value: Any, scope: Scope) -> str:
        return self.text.clean(str(value).lower() if isinstance(value, bool | float) else value, scope)

    def check(self, value: Any, scope: Scope) -> Iterator[Problem]:
        if PLACEHOLDER.search(str(value)):
            self.clean_formula(value)
        yield from super().check(value, scope)

    def hint(self) -> str:
        return "text"


class ListField(Field[Sequence[Any]]):
    """Several values of one kind of field."""

    kind = "list"

    def __init__(self, label: Label, item: Field[Any], *, fewest: int = 1, most: int, **options: Any) -> None:
        super().__init__(label, **options)
        self.item, self.fewest, self.most = item, fewest, most
        self.is_text, self.holds = item.is_text, item.holds

    def load(self, stored: Any) -> Sequence[Any]:
        return [self.item.load(each) for each in stored]

    def clean(self, value: Any, scope: Scope) -> list[Any]:
        items = value if isinstance(value, list) else [value]
        if not self.fewest <= len(items) <= self.most or any(map(is_blank, items)):
            message = _("Give %(fewest)d to %(most)d entries, none of them empty.")
            raise BadValue("invalid", message % {"fewest": self.fewest, "most": self.most})
        return [self._cleaned(each, place, scope) for place, each in enumerate(items, 1)]

    def _cleaned(self, item: Any, place: int, scope: Scope) -> Any:
        try:
            return self.item.clean(item, scope)
        except BadValue as error:
            if self.item.kind != "record":
                raise
            raise BadValue(error.code, f"{self.item.label} {place}: {error}") from None

    def check(self, value: Sequence[Any], scope: Scope) -> Iterator[Problem]:
        return (problem for each in value for problem in self.item.check(each, scope))

    def show(self, stored: Any, scope: Scope) -> str:
        return ", ".join(self.item.show(each, scope) for each in _items(stored))

    def formulas_in(self, stored: Any) -> list[Formula]:
        return [formula for each in _items(stored) for formula in self.item.formulas_in(each)]

    def names_in(self, stored: Any) -> list[str]:
        return [name for each in _items(stored) for name in self.item.names_in(each)]

    def with_ids_changed(self, stored: Any, change: ChangeId) -> Any:
        changed = (self.item.with_ids_changed(each, change) for each in _items(stored))
        return [each for each in changed if each is not None] or None

    def schema(self, scope: Scope) -> Json:
        return {"type": "array", "items": self.item.schema(scope)}

    def hint(self) -> str:
        return f"[{self.item.hint()}]"

    def describe(self) -> Json:
        return super().describe() | {"item": self.item.describe(), "fewest": self.fewest, "most": self.most}


def _items(stored: Any) -> list[Any]:
    return stored if isinstance(stored, list) else [stored]
