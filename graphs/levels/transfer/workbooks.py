"""Excel and OpenDocument workbooks, which are turned into CSV by a process of their own.

A workbook of a few kilobytes can ask its reader for gigabytes, so that process has a limit on memory and time.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.utils.translation import gettext as _

from graphs.levels.transfer import workbook_to_csv
from tomori.core.errors import Refused

# A zip file, and the container of .xls and of workbooks with a password.
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_SECONDS = 30


@contextmanager
def workbook_as_csv(file: IO[bytes], *, max_bytes: int) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as workbook, tempfile.TemporaryFile() as table:
        shutil.copyfileobj(file, workbook)
        workbook.seek(0)
        # With -P, this folder's modules cannot hide Python's own.
        command = [sys.executable, "-P", workbook_to_csv.__file__, str(max_bytes)]
        try:
            done = subprocess.run(command, stdin=workbook, stdout=table, stderr=subprocess.DEVNULL, timeout=MAX_SECONDS)
            code = done.returncode
        except subprocess.TimeoutExpired:
            code = None
        if code == workbook_to_csv.UNREADABLE:
            cause = _("This is not a workbook or a zip that Tomori can open. Save the sheet as CSV, or zip it again.")
            raise Refused(cause)
        if code == workbook_to_csv.SEVERAL_SHEETS:
            raise Refused(_("Several of this workbook's sheets list members. Save the right one as a file of its own."))
        if code != 0:
            raise Refused(_("This workbook is too large to open. Save the sheet as “CSV UTF-8”."))
        table.seek(0)
        yield table
