"""Reads an XP file whole, or refuses it with the row and the cause. It touches no database."""

import io
from typing import IO

from django.utils.translation import gettext as _

from graphs.levels.transfer.cells import Contents
from graphs.levels.transfer.json_files import read_json
from graphs.levels.transfer.tables import read_table
from tomori.errors import Refused

MAX_FILE_BYTES = 200 * 2**20
HEAD_CHARACTERS = 2**16


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refused(_("An XP file may be at most %(size)d MB. Split it.") % {"size": MAX_FILE_BYTES // 2**20})


def read_xp_file(file: IO[bytes]) -> Contents:
    check_size(file.seek(0, io.SEEK_END))
    file.seek(0)
    # Only ids and numbers are read, so a name in another encoding does no harm.
    text = io.TextIOWrapper(file, "utf-8-sig", errors="replace")
    head = text.read(HEAD_CHARACTERS)
    text.seek(0)
    if "\x00" in head:
        raise Refused(_("This is not UTF-8 text. Save the file as “CSV UTF-8”, or as JSON in UTF-8."))
    contents = read_json(text) if head.lstrip().startswith(("{", "[")) else read_table(text, head)
    if not contents.xp:
        raise Refused(_("No members were found."))
    contents.check_ids_are_whole()
    return contents
