"""The JSON of other bots: lists of members, or maps by member or by server. It is streamed, since it may be 200 MB."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import ijson
from django.utils.translation import gettext as _

from graphs.document.server_fields import SHORTEST_ID_DIGITS
from graphs.levels.transfer.cells import (
    LEVEL_NAMES,
    LONGEST_NAME,
    MAX_COLUMNS,
    XP_NAMES,
    BadCell,
    column_named,
    columns_named,
    plain_name,
    refusal_at,
)
from graphs.levels.transfer.contents import Contents
from tomori.core.errors import Refused
from tomori.core.text import shorten

MEMBER_LISTS = {"players", "levels", "data", "users", "members", "leaderboard", "rankings"}
MEMBER_MAPS = {"users", "xp", "members", "levels", "data", "guilds", "servers"}
KEPT_PARTS = {"settings", "rolerewards", "xppermessage", "guild"}
KEPT_FIELDS = {"xprate", "guildid"}
OPENS, CLOSES = {"start_map", "start_array"}, {"end_map", "end_array"}
MAX_DEPTH = 5
MAX_PAGES = 10_000
MAX_PART_EVENTS = 200_000
MAX_VALUE_CHARACTERS = 8 * 2**20


def read_json(chunks: Iterable[str], contents: Contents) -> None:
    reader = _Reader(_events(chunks), contents)
    try:
        for kind, _value in reader.events:
            reader.item(kind, depth=0)
    except BadCell as error:
        raise refusal_at(reader.row, error) from None
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        details = {"cause": shorten(str(error).partition("\n")[0], 100), "rows": reader.row}
        message = _("The file is not valid JSON, or it was cut short, after %(rows)d members: %(cause)s")
        raise Refused(message % details) from None


def _events(chunks: Iterable[str]) -> Iterator[tuple[str, Any]]:
    events, unfinished = ijson.sendable_list(), 0
    # Without use_float, a number of 4,300 digits crashes the interpreter. Whole numbers stay exact up to 2⁶³.
    parser = ijson.basic_parse_coro(events, use_float=True)
    remaining = filter(None, chunks)
    for chunk in remaining:
        # The parser reads an unfinished value again with each chunk, so the chunks grow with it, to keep that linear.
        while len(chunk) < unfinished // 4 and (more := next(remaining, "")):
            chunk += more
        try:
            parser.send(chunk.encode())
        except ijson.JSONError:
            # So that the error is reported at its row.
            yield from events
            raise
        yield from events
        unfinished = 0 if events else unfinished + len(chunk)
        if unfinished > MAX_VALUE_CHARACTERS:
            raise Refused(_("One value in this file is longer than 8 MB, which no bot writes."))
        events.clear()
    parser.close()
    yield from events


@lru_cache(maxsize=64)
def _xp_and_level(names: tuple[str, ...]) -> tuple[int | None, int | None]:
    return column_named(names, XP_NAMES), column_named(names, LEVEL_NAMES)


class _Reader:
    """A row is a member's place in the file, counted from 1."""

    def __init__(self, events: Iterator[tuple[str, Any]], contents: Contents) -> None:
        self.events, self.contents, self.row = events, contents, 0
        # The id under which the members now being read are listed.
        self.server: str | None = None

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
        rows_before = self.row
        names, values, is_page = self.read_object(depth)
        if is_page:
            fields = dict(zip(map(plain_name, names), values, strict=True))
            self.contents.parts |= {name: value for name, value in fields.items() if name in KEPT_FIELDS}
            if (
                "players" in self.contents.parts
                and isinstance(number := fields.get("page"), int)
                and 0 <= number < MAX_PAGES
            ):
                self.contents.pages[number] = self.row - rows_before
            return
        self.row += 1
        self.add_member(names, values)

    def add_member(self, names: tuple[str, ...], values: list[Any]) -> None:
        if not (columns := columns_named(names)):
            raise BadCell(self.lacking())
        wanted = (columns.xp, columns.level, columns.server)
        xp, level, server = (None if column is None else values[column] for column in wanted)
        self.contents.add(self.row, values[columns.id], xp, level, server or self.server)

    def read_object(self, depth: int) -> tuple[tuple[str, ...], list[Any], bool]:
        """Its plain fields, and whether it held members, which have been added by then."""
        names: list[str] = []
        values, is_page = [], False
        for kind, key in self.events:
            if kind == "end_map":
                break
            kind, value = next(self.events)
            if key[:1].isdecimal():
                self.entry_by_id(key, kind, value, depth)
                is_page = True
            elif kind in OPENS:
                is_page |= self.read_part(plain_name(key), kind, depth)
            elif len(names) < MAX_COLUMNS:
                names.append(key[:LONGEST_NAME])
                values.append(value)
        return tuple(names), values, is_page

    def read_part(self, name: str, kind: str, depth: int) -> bool:
        if depth < MAX_DEPTH and name in (MEMBER_LISTS if kind == "start_array" else MEMBER_MAPS):
            rows_before = self.row
            if kind == "start_map":
                self.read_object(depth + 1)
                return self.row > rows_before
            self.contents.parts[name] = True
            self.item(kind, depth + 1)
            return True
        if name == "error" and depth == 0 and kind == "start_map" and not self.row:
            raise Refused(
                _("This is an error from the other bot's site. Make the leaderboard public, and save it again.")
            )
        if name in KEPT_PARTS and depth <= 1 and self.server in (None, str(self.contents.server_id)):
            self.contents.parts[name] = self.build(kind)
        else:
            self.skip()
        return False

    def entry_by_id(self, key: str, kind: str, value: Any, depth: int) -> None:
        """Under an id stands a member's XP, a member's fields, or a server's members."""
        names: tuple[str, ...] = ("xp",)
        values = [value]
        if kind in OPENS:
            outer, self.server = self.server, key
            if kind == "start_array" or depth >= MAX_DEPTH:
                self.item(kind, depth + 1)
                is_server = True
            else:
                names, values, is_server = self.read_object(depth + 1)
            self.server = outer
            if is_server:
                return
        self.row += 1
        # The key may be a row number.
        if len(key) < SHORTEST_ID_DIGITS and columns_named(names):
            self.add_member(names, values)
        else:
            xp, level = (None if column is None else values[column] for column in _xp_and_level(names))
            hidden = "hidden" in names and values[names.index("hidden")] is True
            self.contents.add(self.row, key, xp, level, self.server, hidden=hidden)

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
