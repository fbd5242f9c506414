"""The kinds of value that a card holds. Each knows how to clean, check and show itself, for people and for models."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, cast, overload

from django.utils.translation import gettext as _

from graphs.document.graph import Json
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from tomori.core.text import Label, grouped

T = TypeVar("T")

PLACEHOLDER_NAME = r"[\w.-]{1,40}"


class BadValue(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


class HasValues(Protocol):
    values: Json


class Field(Generic[T]):
    """A field with no default is required, unless it says otherwise. On a card, it reads as its value."""

    kind: ClassVar[str]
    name = ""

    def __init__(
        self,
        label: Label,
        *,
        help: Label = "",
        default: T | None = None,
        required: bool | None = None,
        only_if: tuple[str, str] | None = None,
    ) -> None:
        """With `only_if`, the editor offers it only while that other field has that value."""
        self.label, self.help, self.default, self.only_if = label, help, default, only_if
        self.required = default is None if required is None else required

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, card: None, owner: type) -> Self: ...
    @overload
    def __get__(self, card: HasValues, owner: type) -> T: ...
    def __get__(self, card: HasValues | None, owner: type) -> Self | T:
        if card is None:
            return self
        stored = card.values.get(self.name)
        # Kept on the card, where Python finds it next time without asking here.
        value = vars(card)[self.name] = cast(T, self.default) if is_blank(stored) else self.load(stored)
        return value

    def load(self, stored: Any) -> T:
        return cast(T, stored)

    def clean(self, value: Any, scope: Scope) -> Any:
        """The value as it is stored. Raises `BadValue`."""
        raise NotImplementedError

    def check(self, value: T, scope: Scope) -> Iterator[Problem]:
        """What is wrong with a well-formed value on this server."""
        return iter(())

    def show(self, stored: Any, scope: Scope) -> str:
        return str(stored)

    def schema(self, scope: Scope) -> Json:
        return {"type": "string"}

    def hint(self) -> str:
        """Its type, in the model's catalogue."""
        return self.kind

    def describe(self) -> Json:
        """For the editor's form."""
        words = {"name": self.name, "kind": self.kind, "label": str(self.label), "help": str(self.help)}
        return words | {"required": self.required, "default": self.default, "only_if": self.only_if}


class NumberField(Field[int]):
    kind = "number"

    def __init__(self, label: Label, *, low: int, high: int, **options: Any) -> None:
        super().__init__(label, **options)
        self.low, self.high = low, high

    def clean(self, value: Any, scope: Scope) -> int:
        if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,18}\s*", value):
            value = int(value)
        if type(value) not in (int, float) or not self.low <= value <= self.high or value != int(value):
            message = _("Enter a whole number from %(low)s to %(high)s.")
            raise BadValue("invalid", message % {"low": grouped(self.low), "high": grouped(self.high)})
        return int(value)

    def schema(self, scope: Scope) -> Json:
        return {"type": "integer", "minimum": self.low, "maximum": self.high}

    def describe(self) -> Json:
        return super().describe() | {"low": self.low, "high": self.high}


class TextField(Field[str]):
    kind = "text"

    def __init__(self, label: Label, *, max_length: int, **options: Any) -> None:
        super().__init__(label, **options)
        self.max_length = max_length

    def clean(self, value: Any, scope: Scope) -> str:
        if type(value) not in (str, int):
            raise BadValue("invalid", _("Enter some text."))
        if len(str(value)) > self.max_length:
            raise BadValue("too_long", _("Use at most %(limit)s characters.") % {"limit": grouped(self.max_length)})
        return str(value)

    def describe(self) -> Json:
        return super().describe() | {"max_length": self.max_length}


class TemplateField(TextField):
    """Text in which placeholders such as {member} are filled in."""

    kind = "template"

    def hint(self) -> str:
        return "text"


class ChoiceField(Field[str]):
    kind = "choice"

    def __init__(self, label: Label, choices: Mapping[str, Label], **options: Any) -> None:
        super().__init__(label, **options)
        self.choices = choices

    def clean(self, value: Any, scope: Scope) -> str:
        choice = value.strip() if isinstance(value, str) else ""
        choice = choice if choice in self.choices else choice.lower()
        if choice not in self.choices:
            raise BadValue("invalid", _("Choose one of: %(choices)s.") % {"choices": ", ".join(self.choices)})
        return choice

    def show(self, stored: Any, scope: Scope) -> str:
        return str(self.choices.get(str(stored), stored))

    def schema(self, scope: Scope) -> Json:
        return {"enum": list(self.choices)}

    def hint(self) -> str:
        return "|".join(self.choices)

    def describe(self) -> Json:
        choices = [{"value": value, "label": str(label)} for value, label in self.choices.items()]
        return super().describe() | {"choices": choices}


class PlaceholderField(Field[str]):
    """The name of one placeholder, without its braces."""

    kind = "placeholder"

    def clean(self, value: Any, scope: Scope) -> str:
        name = value.strip().removeprefix("{").removesuffix("}") if isinstance(value, str) else ""
        if not re.fullmatch(PLACEHOLDER_NAME, name):
            raise BadValue("invalid", _("Give the name of one placeholder, such as level."))
        return name

    def show(self, stored: Any, scope: Scope) -> str:
        return f"{{{stored}}}"


class ColorField(Field[int]):
    kind = "color"

    def load(self, stored: Any) -> int:
        return int(stored[1:], 16)

    def clean(self, value: Any, scope: Scope) -> str:
        found = re.fullmatch(r"#?([0-9a-f]{6})", value.strip().lower()) if isinstance(value, str) else None
        if not found:
            raise BadValue("invalid", _("Give a colour such as #5b4be0."))
        return f"#{found[1]}"

    def hint(self) -> str:
        return "#hex"


class BooleanField(Field[bool]):
    kind = "boolean"

    def clean(self, value: Any, scope: Scope) -> bool:
        if str(value).lower() not in ("true", "false"):
            raise BadValue("invalid", _("Give true or false."))
        return str(value).lower() == "true"

    def show(self, stored: Any, scope: Scope) -> str:
        return _("yes") if stored else _("no")

    def schema(self, scope: Scope) -> Json:
        return {"type": "boolean"}
