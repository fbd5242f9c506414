"""CSV as any spreadsheet saves it, and Polaris's lines of "id - xp"."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from django.utils.translation import gettext as _

from graphs.levels.transfer.cells import (
    MAX_COLUMNS,
    MAX_ROWS,
    BadCell,
    Columns,
    columns_named,
    refusal_at,
    shown,
    too_many_rows,
)
from graphs.levels.transfer.contents import Contents
from tomori.core.errors import Refused
from tomori.core.text import grouped

DELIMITERS = ",;\t|"
DASH = "-"
MAX_TITLE_ROWS = 50
# Empty rows may lie between the members, but not without end.
MAX_LINES = 3 * MAX_ROWS
MAX_ROW_CHARACTERS = 100_000
# An id, sound or damaged, and what parts it from the XP.
STARTS_WITH_ID = re.compile(r"""\s*["'=]*(?:[0-9]{12,}|[0-9][.,][0-9]+[eE]\+?[0-9]+)"? *([-,;\t|])""")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    columns: Columns
    width: int
    rows_above: int
    header: list[str] | None = None


class Lines:
    """A quoted cell may span lines, so the limit is on all that has been read since `unfinished` was last reset."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self.chunks, self.unfinished = chunks, 0

    def __iter__(self) -> Iterator[str]:
        last = ""
        for chunk in self.chunks:
            # The last line may go on in the next chunk, if only with the \n after its \r.
            *lines, last = io.StringIO(last + chunk, newline="").readlines() or [""]
            for line in lines:
                self.unfinished += len(line)
                yield line
            if self.unfinished + len(last) > MAX_ROW_CHARACTERS:
                raise csv.Error
        yield last


def read_table(chunks: Iterable[str], head: str, contents: Contents) -> None:
    layout, lines = _find_layout(re.split("\r\n|\r|\n", head)), Lines(chunks)
    columns, width, row = layout.columns, layout.width, layout.rows_above
    wanted = (columns.id, columns.xp, columns.level, columns.server)
    contents.amounts.delimiter = layout.delimiter
    try:
        for row, cells in enumerate(_rows(lines, layout), layout.rows_above + 1):
            lines.unfinished = 0
            if row > MAX_LINES:
                raise too_many_rows()
            if not "".join(cells).strip() or cells == layout.header:
                continue
            if len(cells) != width:
                cells = _fitted(cells, width)
            contents.add(row, *(None if column is None else cells[column] for column in wanted))
    except BadCell as error:
        raise refusal_at(row, error) from None
    except csv.Error:
        cause = _("A quotation mark is not closed, or the row has more than %(limit)s characters.")
        raise refusal_at(row + 1, cause % {"limit": grouped(MAX_ROW_CHARACTERS)}) from None


def _rows(text: Lines, layout: Layout) -> Iterator[list[str]]:
    lines = islice(text, layout.rows_above, None)
    if layout.delimiter == DASH:
        return (line.split(DASH, 1) for line in lines)
    # Strictly, since a quote that is never closed would otherwise swallow the rows after it.
    return csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True, strict=True)


def _fitted(cells: list[str], width: int) -> list[str]:
    if "".join(cells[width:]).strip():
        message = _("It has more cells than there are columns. Put quotes around a number or name that has a comma.")
        raise BadCell(message)
    return cells + [""] * (width - len(cells))


def _find_layout(lines: list[str]) -> Layout:
    """The first line that names the columns, or else the first that starts with an id. Titles may stand above."""
    for index, line in enumerate(lines[:MAX_TITLE_ROWS]):
        if member := STARTS_WITH_ID.match(line):
            _check_no_header(lines[:index], member[1])
            return Layout(member[1], Columns(0, 1), width=2, rows_above=index)
        for delimiter in DELIMITERS:
            cells = _cells(line, delimiter)[:MAX_COLUMNS]
            try:
                columns = columns_named(tuple(cells))
            except BadCell as error:
                raise refusal_at(index + 1, error) from None
            if columns and columns.xp is not None:
                width = max(position for position, name in enumerate(cells, 1) if name.strip())
                return Layout(delimiter, columns, width, index + 1, cells)
    raise Refused(" ".join([_("No members were found."), _name_the_columns(), _("JSON must start with [ or {.")]))


def _check_no_header(lines_above: list[str], delimiter: str) -> None:
    """Under "id,level", the numbers are not XP. Nor may a damaged first row pass for a title."""
    for row, line in enumerate(lines_above, 1):
        cells = [cell for cell in _cells(line, delimiter) if cell.strip()]
        if len(cells) > 1 and (delimiter != DASH or cells[1].strip().isdecimal()):
            cause = _("“%(row)s” is neither a member nor a header that Tomori knows.") % {"row": shown(line)}
            raise refusal_at(row, f"{cause} {_name_the_columns()}")


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _name_the_columns() -> str:
    return _("A table needs one column named “ID”, with Discord ids, and one named “XP”, with total XP.")
