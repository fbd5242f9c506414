"""The XP files in a zip. No name in it is ever used as a path."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO, Any, cast

from django.utils.translation import gettext as _

from tomori.core.errors import Refused
from tomori.core.text import grouped

# A million members in MEE6's pages, and the empty page after them.
MAX_FILES = 1100
MAX_LISTING_BYTES = 2**20
SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
# Excel's and OpenDocument's workbooks are zips too.
WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
# With the other methods, `zipfile` unpacks a whole block however little is asked for.
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
HAS_PASSWORD = 1
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError)


def too_many_files() -> Refused:
    return Refused(_("An import may have at most %(count)s files.") % {"count": grouped(MAX_FILES)})


class _ShortReads:
    """`zipfile` reads a zip's whole list of files at once, and a list of millions would take gigabytes."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def read(self, size: int = -1) -> bytes:
        if size > MAX_LISTING_BYTES:
            raise too_many_files()
        return self.file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)


def open_archive(file: IO[bytes]) -> zipfile.ZipFile | None:
    """None for a workbook, and for what is no sound zip."""
    file.seek(0)
    if file.read(4) not in SIGNATURES:
        return None
    try:
        archive = zipfile.ZipFile(cast(IO[bytes], _ShortReads(file)))
    except DAMAGED:
        return None
    return archive if WORKBOOK_PARTS.isdisjoint(archive.namelist()) else None


def entries_of(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Without folders, and what macOS and Windows add."""
    entries = [each for each in archive.infolist() if not _is_clutter(each.filename.replace("\\", "/"))]
    if not entries:
        raise Refused(_("This zip has no files in it."))
    if any(each.flag_bits & HAS_PASSWORD or each.compress_type not in BOUNDED_METHODS for each in entries):
        raise Refused(_("This zip has a password, or an unusual compression. Unzip it, and choose its files."))
    return entries


def _is_clutter(name: str) -> bool:
    path = PurePosixPath(name.lower())
    return name.endswith("/") or path.name.startswith(".") or not CLUTTER.isdisjoint(path.parts)


def unpacked(archive: zipfile.ZipFile, entries: list[zipfile.ZipInfo]) -> Iterator[tuple[str, IO[bytes]]]:
    """Check their `file_size` first: no more than that is unpacked."""
    for entry in entries:
        with tempfile.TemporaryFile() as file:
            try:
                with archive.open(entry) as packed:
                    shutil.copyfileobj(packed, file)
            except DAMAGED as error:
                raise Refused(_("This zip is damaged. Make or download it again.")) from error
            yield entry.filename, file
