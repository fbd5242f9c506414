"""Reads a formula into a tree. A placeholder is a leaf of that tree, so its value is never read as a formula."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from graphs.document.values import MAX_NUMBER, Mention, Typed, ValueType, type_of_item
from tomori.core.text import grouped, shorten

if TYPE_CHECKING:
    from lark import Lark

PLACEHOLDER_NAME = r"[\w.-]{1,40}"
PLACEHOLDER = re.compile(rf"\{{({PLACEHOLDER_NAME})\}}")
ROLE_OR_CHANNEL = re.compile(r"<(?:@&|#)[0-9]{1,19}>")
MAX_LENGTH = 1000
MAX_OPERATIONS = 60
SECONDS_IN = {"w": 7 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}

GRAMMAR = rf"""
?start: either
?either: both | either OR both -> infix
?both: negation | both AND negation -> infix
?negation: comparison | NOT negation -> prefix
?comparison: sum | sum (COMPARES | CONTAINS) sum -> infix
?sum: product | sum (PLUS | MINUS) product -> infix
?product: signed | product TIMES signed -> infix
?signed: atom | MINUS signed -> prefix
?atom: NUMBER -> number | DURATION -> duration | QUOTED -> quoted | PLACEHOLDER -> name | BOOLEAN -> boolean
     | FUNCTION "(" (either ("," either)*)? ")" -> call | "(" either ")"
OR.2: /or\b/i
AND.2: /and\b/i
NOT.2: /not\b/i
CONTAINS.2: /contains\b/i
BOOLEAN.2: /(yes|no|true|false)\b/i
DURATION.2: /([0-9]{{1,9}}[wdhms])+\b/
NUMBER: /[0-9]{{1,16}}(\.[0-9]{{1,9}})?/
FUNCTION: /[a-z_]+(?=\s*\()/i
PLACEHOLDER: /{PLACEHOLDER.pattern}/
QUOTED: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|“[^”]*”/s
COMPARES: /<=|>=|!=|==|[<>=≤≥≠]/
PLUS: "+"
MINUS: "-"
TIMES: /[*\/%×÷]/
%ignore /\s+/
"""
SAME_AS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "÷": "/"}


class BadFormula(Exception):
    pass


@dataclass(frozen=True)
class Constant:
    typed: Typed


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Quoted:
    """Text in quotes that holds placeholders."""

    template: str


@dataclass(frozen=True)
class Call:
    """A function, or an operator such as "+"."""

    function: str
    arguments: tuple["Formula", ...]


Formula = Constant | Name | Quoted | Call


def constant(value: Any) -> Constant:
    return Constant(Typed(type_of_item(value), value))


class _TreeBuilder:
    """lark calls the method that a rule of the grammar names."""

    def infix(self, parts: list[Any]) -> Call:
        return Call(SAME_AS.get(parts[1], parts[1].lower()), (parts[0], parts[2]))

    def prefix(self, parts: list[Any]) -> Call:
        return Call(parts[0].lower(), (parts[1],))

    def call(self, parts: list[Any]) -> Call:
        return Call(parts[0].lower(), tuple(parts[1:]))

    def name(self, parts: list[str]) -> Name:
        return Name(parts[0][1:-1])

    def number(self, parts: list[str]) -> Constant:
        number = float(parts[0])
        if number > MAX_NUMBER:
            raise BadFormula(_("A number may be at most %(limit)s.") % {"limit": grouped(MAX_NUMBER)})
        return constant(int(number) if number.is_integer() else number)

    def duration(self, parts: list[str]) -> Constant:
        seconds = sum(int(count) * SECONDS_IN[unit] for count, unit in re.findall("([0-9]+)(.)", parts[0]))
        return constant(timedelta(seconds=min(seconds, 10**12)))

    def boolean(self, parts: list[str]) -> Constant:
        return constant(parts[0].lower() in ("yes", "true"))

    def quoted(self, parts: list[str]) -> Constant | Quoted:
        text = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], parts[0][1:-1])
        # A text in which every placeholder's brace is escaped is just text.
        return Quoted(text) if PLACEHOLDER.search(re.sub(r"\\.", " ", parts[0])) else constant(text)


@cache
def _parser() -> "Lark":
    # Imported here, so that an installation with no formula does not hold it in memory.
    from lark import Lark

    return Lark(GRAMMAR, parser="lalr", transformer=_TreeBuilder())


@lru_cache(maxsize=4096)
def parse(text: str) -> Formula:
    """Raises `BadFormula`. Plain words need no quotes, and a role or a channel stands alone."""
    from lark import UnexpectedInput

    if len(text := text.strip()) > MAX_LENGTH:
        raise BadFormula(_("A formula may have at most %(limit)s characters.") % {"limit": grouped(MAX_LENGTH)})
    if ROLE_OR_CHANNEL.fullmatch(text):
        return constant(Mention(text))
    try:
        formula: Any = _parser().parse(text)
    except UnexpectedInput as error:
        if not re.search(r'[{}("“]', text) and not re.fullmatch(r"[-+*/%<>=.,0-9\s]*", text):
            return Constant(Typed(ValueType.TEXT, text))
        is_at_end = getattr(getattr(error, "token", None), "type", "") == "$END"
        raise BadFormula(_syntax_error("" if is_at_end else text[error.pos_in_stream or 0 :])) from None
    if sum(isinstance(part, Call) and max(1, len(part.arguments) - 1) for part in parts_of(formula)) > MAX_OPERATIONS:
        raise BadFormula(_("A formula may have at most %(limit)d operations.") % {"limit": MAX_OPERATIONS})
    parsed: Formula = formula
    return parsed


def _syntax_error(rest: str) -> str:
    if not rest:
        return _("This formula ends too early. Finish it, or close its brackets.")
    message = _('This formula cannot be read from “%(rest)s”. Write names in braces, and text in quotes: "Hi {name}".')
    return message % {"rest": shorten(rest, 20)}


def parts_of(formula: Formula) -> Iterator[Formula]:
    waiting = [formula]
    while waiting:
        yield (part := waiting.pop())
        waiting += reversed(part.arguments) if isinstance(part, Call) else ()


def names_in(formula: Formula) -> list[str]:
    names = []
    for part in parts_of(formula):
        names += PLACEHOLDER.findall(part.template) if isinstance(part, Quoted) else []
        names += [part.name] if isinstance(part, Name) else []
    return names
