"""Notices an answer that has begun to repeat itself. A small model would go on until the run's time is up."""

import json
from typing import Any

from tomori.llm.responses import partial_object

# This many operations in a row that add nothing new.
REPEATS_IN_A_LOOP = 10
# A loop of words: the answer's end is one piece, four times or more.
END_CHARACTERS, LONGEST_PIECE = 1000, 250


def is_looping(text: str) -> bool:
    """`text` is an answer that is still arriving."""
    end = text[-END_CHARACTERS:]
    if len(end) == END_CHARACTERS and end.find(end[:-LONGEST_PIECE], 1) > 0:
        return True
    return _repeats_at_the_end(_finished_operations(text)) >= REPEATS_IN_A_LOOP


def _finished_operations(text: str) -> list[Any]:
    operations = partial_object(text).get("operations")
    return operations[:-1] if isinstance(operations, list) else []


def _repeats_at_the_end(operations: list[Any]) -> int:
    """The same card on another path is no repeat, unless it follows its own copy or takes an earlier card's name."""
    paths: dict[tuple[str, int | str, str], int] = {}
    path_by_ref: dict[str, int] = {}
    content_by_ref: dict[str, str] = {}
    repeats = 0
    for operation in (each for each in operations if isinstance(each, dict)):
        ref, after = str(operation.pop("ref", "")), str(operation.pop("after", None) or "")
        source, _dot, port = after.partition(".")
        content = json.dumps(operation, sort_keys=True)
        path = content, path_by_ref.get(source, source), port
        is_repeat = path in paths or ref in path_by_ref or content_by_ref.get(source) == content
        repeats = repeats + 1 if is_repeat else 0
        number = paths.setdefault(path, len(paths))
        if ref:
            path_by_ref[ref], content_by_ref[ref] = number, content
    return repeats
