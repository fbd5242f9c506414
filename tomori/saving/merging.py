"""The three-way merge of one field: what a page started from, what it sends, and what is stored now."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

MISSING: Any = object()


@dataclass(frozen=True)
class Merged:
    """The result if my side wins where both changed the same thing, and the result if theirs does."""

    mine: Any
    theirs: Any

    @property
    def is_clash(self) -> bool:
        return bool(self.mine != self.theirs)


def merge(base: Any, mine: Any, theirs: Any, *, is_set: bool = False) -> Merged:
    """A set merges by item, a dictionary by key, and a list of named things by name."""
    if _same(theirs, base):
        return Merged(mine, mine)
    if _same(mine, base) or _same(mine, theirs):
        return Merged(theirs, theirs)
    sides = base, mine, theirs
    if is_set and all(_is_list_of(str, side) for side in sides):
        items = merge_sets(*sides)
        # An empty list of allowed roles or channels allows them all, which neither person asked for.
        return Merged(items, items) if items or not (mine and theirs) else Merged(mine, theirs)
    if all(isinstance(side, dict) for side in sides):
        return _merge_keys(*sides)
    if all(_has_distinct_names(side) for side in sides):
        named = _merge_keys(*({each["name"]: each for each in side} for side in sides))
        return Merged(list(named.mine.values()), list(named.theirs.values()))
    return Merged(mine, theirs)


def merge_sets(base: list[str], mine: list[str], theirs: list[str]) -> list[str]:
    removed = set(base) - (set(mine) & set(theirs))
    return [item for item in dict.fromkeys([*theirs, *mine]) if item not in removed]


def _merge_keys(base: dict[str, Any], mine: dict[str, Any], theirs: dict[str, Any]) -> Merged:
    i_reordered = [key for key in mine if key in base] != [key for key in base if key in mine]
    keys = mine | theirs if i_reordered else theirs | mine
    merged = {key: merge(*(side.get(key, MISSING) for side in (base, mine, theirs))) for key in keys}
    return Merged(
        {key: each.mine for key, each in merged.items() if each.mine is not MISSING},
        {key: each.theirs for key, each in merged.items() if each.theirs is not MISSING},
    )


def _same(one: Any, other: Any) -> bool:
    """A page sends a number as it was typed."""
    if {type(one), type(other)} in ({str, int}, {str, float}):
        with suppress(ValueError, OverflowError):
            return float(one) == float(other)
    return bool(one == other)


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, kind) for each in value)


def _has_distinct_names(value: Any) -> bool:
    if not _is_list_of(dict, value):
        return False
    names = [each.get("name") for each in value]
    return _is_list_of(str, names) and len(set(names)) == len(names)
