"""The kinds of value that a card holds. Each knows how to clean, check and show itself, for people and for models."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, cast, overload

from django.utils.translation import gettext as _

from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.formulas import PLACEHOLDER, PLACEHOLDER_NAME, BadFormula, Formula, names_in, parse
from graphs.document.graph import Json
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.values import Typed, ValueType
from tomori.core.text import Label, grouped

T = TypeVar("T")
# Gets a role or channel field and one id or name in it, and returns what to store in its place.
ChangeId = Callable[[Any, Any], Any]

# A sign, a decimal point or a comma alone is a number written wrongly, and gets that message.
LOOKS_LIKE_FORMULA = re.compile(r"[{(*/%×÷]|\w\s*[-+]")


class BadValue(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def is_blank(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(is_blank, value.values()))
    return value is None or value == [] or (isinstance(value, str) and not value.strip())


class HasValues(Protocol):
    values: Json


class Field(Generic[T]):
    """A field with no default is required, unless it says otherwise. On a card, it reads as its value."""

    kind: ClassVar[str]
    name = ""
    # Whether a formula can stand in for its value, and the type that the formula must give. None is any type.
    takes_formula = False
    result_type: ValueType | None = None
    # The names in it are only shown, and decide nothing.
    is_text = False
    # For a field that holds a name: the types which that name may have. Empty means any.
    holds: tuple[ValueType, ...] = ()

    def __init__(
        self,
        label: Label,
        *,
        help: Label = "",
        default: T | None = None,
        required: bool | None = None,
        only_if: tuple[str, ...] | None = None,
        no_formula: bool = False,
        advanced: bool = False,
        holds: tuple[ValueType, ...] = (),
    ) -> None:
        """With `only_if`, the editor offers it only while the field named first has one of the values after it.

        An `advanced` field is one that most cards of its type leave empty.
        """
        self.advanced, self.holds = advanced, holds
        self.takes_formula = self.takes_formula and not no_formula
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

    def formula_in(self, stored: Any) -> Formula | None:
        """Of a cleaned value. Raises `BadFormula`."""
        return parse(stored) if self.is_formula(stored) else None

    def is_formula(self, stored: Any) -> bool:
        return self.takes_formula and isinstance(stored, str) and bool(LOOKS_LIKE_FORMULA.search(stored))

    def clean_formula(self, text: str) -> str:
        try:
            parse(text)
        except BadFormula as error:
            raise BadValue("bad_formula", str(error)) from None
        return text.strip()

    def from_result(self, result: Typed) -> T:
        """What the field reads as in a run in which its formula gave this. Raises `RunFailed`."""
        raise NotImplementedError

    def formulas_in(self, stored: Any) -> list[Formula]:
        return [formula] if (formula := self.formula_in(stored)) else []

    def names_in(self, stored: Any) -> list[str]:
        """The placeholders that a cleaned value reads."""
        return [name for formula in self.formulas_in(stored) for name in names_in(formula)]

    def with_ids_changed(self, stored: Any, change: ChangeId) -> Any:
        """With each role and channel in it put through `change`."""
        return stored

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
        words: Json = {"name": self.name, "kind": self.kind, "label": str(self.label), "help": str(self.help)}
        words |= {"result_type": self.result_type} if self.result_type else {}
        words |= {"holds": self.holds} if self.holds else {}
        return words | {
            "advanced": self.advanced,
            "takes_formula": self.takes_formula,
            "required": self.required,
            "default": self.default,
            "only_if": self.only_if,
        }


class NumberField(Field[int]):
    """Outside a run, a formula reads as `low`."""

    kind = "number"
    takes_formula, result_type = True, ValueType.NUMBER

    def __init__(
        self, label: Label, *, low: int, high: int, formula_range: tuple[int, int] | None = None, **options: Any
    ) -> None:
        """`formula_range` is for results that nobody would type, such as an amount of 0."""
        super().__init__(label, **options)
        self.low, self.high, self.formula_range = low, high, formula_range or (low, high)

    def load(self, stored: Any) -> int:
        return self.low if self.is_formula(stored) else cast(int, stored)

    def from_result(self, result: Typed) -> int:
        number, (low, high) = math.floor(result.or_empty + 0.5), self.formula_range
        if not low <= number <= high:
            raise RunFailed(failures.OUT_OF_RANGE, field=str(self.label), low=low, high=high)
        return int(number)

    def clean(self, value: Any, scope: Scope) -> int | str:
        if self.is_formula(value):
            return self.clean_formula(value)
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
    is_text = True

    def names_in(self, stored: Any) -> list[str]:
        return PLACEHOLDER.findall(stored)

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

    def names_in(self, stored: Any) -> list[str]:
        return [stored]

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
