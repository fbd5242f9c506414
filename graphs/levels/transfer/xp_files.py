"""Reads an XP file whole, or refuses it with the row and the cause. It touches no database."""

import io
import itertools
from functools import partial
from typing import IO

import webencodings
from django.utils.translation import gettext as _

from graphs.levels.transfer.contents import Contents
from graphs.levels.transfer.json_files import read_json
from graphs.levels.transfer.tables import read_table
from graphs.levels.transfer.workbooks import SIGNATURES, workbook_as_csv
from tomori.core.errors import Refused

MAX_FILE_BYTES = 200 * 2**20
CHUNK_BYTES = 2**16


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refused(_("An XP file may be at most %(size)d MB. Split it.") % {"size": MAX_FILE_BYTES // 2**20})


def read_xp_file(file: IO[bytes], server_id: int, *, rows_before: int = 0) -> Contents:
    """Of a file that holds several servers, only this one's members are kept."""
    check_size(file.seek(0, io.SEEK_END))
    file.seek(0)
    is_workbook = file.read(4) in SIGNATURES
    file.seek(0)
    contents = Contents(server_id, rows_before)
    if is_workbook:
        with workbook_as_csv(file, max_bytes=MAX_FILE_BYTES) as table:
            return _read_text(table, contents)
    return _read_text(file, contents)


def _read_text(file: IO[bytes], contents: Contents) -> Contents:
    # UTF-16 if it starts with that mark. Only ids and numbers are read, so a name in another encoding does no harm.
    rest, _encoding = webencodings.iter_decode(iter(partial(file.read, CHUNK_BYTES), b""), "utf-8")
    head = next(rest, "")
    if "\x00" in head:
        raise Refused(_("This is not UTF-8 text. Save the file as “CSV UTF-8”, or as JSON in UTF-8."))
    if head.lstrip().lower().startswith(("<!doctype html", "<html")):
        raise Refused(
            _("This is a web page, not an XP file. If the site refused you, wait a minute and save it again.")
        )
    chunks = itertools.chain([head], rest)
    if head.lstrip().startswith(("{", "[")):
        read_json(chunks, contents)
    else:
        read_table(chunks, head, contents)
    contents.finish()
    return contents
