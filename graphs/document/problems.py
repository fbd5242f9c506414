"""Problems are values, so that the editor, the assistant's retry and the tests all read the same list."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tomori.core.errors import Refused

MAX_LISTED = 200


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    card: str | None = None
    field: str | None = None
    # A problem that does not block is a warning.
    blocks: bool = True


def warning(code: str, message: str, card: str | None = None, field: str | None = None) -> Problem:
    return Problem(code, message, card, field, blocks=False)


def blocking(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.blocks]


def as_json(problems: Iterable[Problem]) -> dict[str, list[dict[str, Any]]]:
    listed: dict[str, list[dict[str, Any]]] = {"problems": [], "warnings": []}
    for each in problems:
        entry = {"card": each.card, "field": each.field, "code": each.code, "message": each.message}
        listed["problems" if each.blocks else "warnings"].append(entry)
    return {name: entries[:MAX_LISTED] for name, entries in listed.items()}


class InvalidGraph(Refused):
    def __init__(self, problems: list[Problem], message: str = "") -> None:
        first = blocking(problems)[0]
        place = " ".join(filter(None, [first.card, first.field]))
        super().__init__(message or (f"{place}: {first.message}" if place else first.message), **as_json(problems))
        self.problems = problems
