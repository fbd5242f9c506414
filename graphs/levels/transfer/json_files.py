"""The JSON of MEE6, Polaris, Experienced, Lurkr and Amari. It is read as a stream, since a file may be 200 MB."""

from collections.abc import Iterator
from itertools import islice
from types import SimpleNamespace
from typing import Any, TextIO

import ijson
from django.utils.translation import gettext as _

from graphs.levels.transfer.cells import (
    XP_NAMES,
    BadCell,
    Contents,
    column_named,
    columns_named,
    plain_name,
    refusal_at,
)
from tomori.errors import Refused
from tomori.text import shorten

MEMBER_LISTS = {"players", "levels", "data", "users", "members", "leaderboard"}
MEMBER_MAPS = {"users", "xp"}
KEPT_PARTS = {"settings", "rolerewards", "xppermessage", "guild"}
OPENS, CLOSES = {"start_map", "start_array"}, {"end_map", "end_array"}
MAX_DEPTH = 4
MAX_PART_EVENTS = 200_000


def read_json(text: TextIO) -> Contents:
    file = SimpleNamespace(read=lambda size: text.read(size).encode())
    # Without use_float, a number of 4,300 digits crashes the interpreter. Whole numbers stay exact up to 2⁶³.
    reader = _Reader(ijson.basic_parse(file, use_float=True))
    try:
        for kind, _value in reader.events:
            reader.item(kind, depth=0)
    except BadCell as error:
        raise refusal_at(reader.row, error) from None
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        details = {"cause": shorten(str(error).partition("\n")[0], 100), "rows": reader.row}
        message = _("The file is not valid JSON, or it was cut short, after %(rows)d members: %(cause)s")
        raise Refused(message % details) from None
    return reader.contents


class _Reader:
    """A row is a member's place in the file, counted from 1."""

    def __init__(self, events: Iterator[tuple[str, Any]]) -> None:
        self.events, self.contents, self.row = events, Contents(), 0

    def item(self, kind: str, depth: int) -> None:
        """The whole file, a page of it, or one member."""
        if kind not in OPENS or depth > MAX_DEPTH:
            self.refuse_row()
        elif kind == "start_map":
            self.member_or_page(depth)
        else:
            for inner, _value in self.events:
                if inner == "end_array":
                    return
                self.item(inner, depth + 1)

    def member_or_page(self, depth: int) -> None:
        names, values, is_page = self.read_object(depth)
        if is_page:
            self.contents.parts |= {plain_name(name): value for name, value in zip(names, values, strict=True)}
            return
        self.row += 1
        if not (columns := columns_named(names)):
            raise BadCell(self.lacking())
        level = None if columns.level is None else values[columns.level]
        self.contents.add(self.row, values[columns.id], values[columns.xp], level)

    def read_object(self, depth: int) -> tuple[tuple[str, ...], list[Any], bool]:
        """Its plain fields, and whether it held members, which have been added by then."""
        names, values, is_page = [], [], False
        for kind, key in self.events:
            if kind == "end_map":
                break
            kind, value = next(self.events)
            if key[:1].isdecimal():
                self.member_by_id(key, kind, value)
                is_page = True
            elif kind in OPENS:
                is_page |= self.read_part(plain_name(key), kind, depth)
            else:
                names.append(key)
                values.append(value)
        return tuple(names), values, is_page

    def read_part(self, name: str, kind: str, depth: int) -> bool:
        if depth < MAX_DEPTH and name in (MEMBER_LISTS if kind == "start_array" else MEMBER_MAPS):
            self.contents.parts[name] = True
            if kind == "start_array":
                self.item(kind, depth + 1)
            else:
                self.members_by_id()
            return True
        if name in KEPT_PARTS and depth <= 1:
            self.contents.parts[name] = self.build(kind)
        else:
            self.skip()
        return False

    def members_by_id(self) -> None:
        for kind, key in self.events:
            if kind == "end_map":
                return
            self.member_by_id(key, *next(self.events))

    def member_by_id(self, key: str, kind: str, xp: Any) -> None:
        if kind == "start_array":
            self.refuse_row()
        self.row += 1
        if kind == "start_map":
            fields = self.build(kind)
            column = column_named(tuple(fields), XP_NAMES)
            xp = None if column is None else list(fields.values())[column]
        self.contents.add(self.row, key, xp)

    def build(self, kind: str) -> Any:
        builder = ijson.ObjectBuilder()
        builder.event(kind, None)
        depth = 1
        for kind, value in islice(self.events, MAX_PART_EVENTS):
            builder.event(kind, value)
            if not (depth := depth + (kind in OPENS) - (kind in CLOSES)):
                return builder.value
        raise Refused(_("The settings in this file are far larger than any bot's."))

    def skip(self) -> None:
        depth = 1
        for kind, _value in self.events:
            if not (depth := depth + (kind in OPENS) - (kind in CLOSES)):
                return

    def refuse_row(self) -> None:
        self.row += 1
        raise BadCell(self.lacking())

    def lacking(self) -> str:
        return _("A member needs an “id” and an “xp”, as in %(example)s.") % {"example": '{"id": "…", "xp": 123}'}
