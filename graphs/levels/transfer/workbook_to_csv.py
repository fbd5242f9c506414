"""The program that `workbooks.py` runs. It reads a workbook from standard input, and prints its members as CSV."""

import csv
import io
import itertools
import re
import sys

UNREADABLE, SEVERAL_SHEETS = 3, 4
MAX_MEMORY_BYTES = 2**30
ROWS_SEARCHED = 60
HOLDS_AN_ID = re.compile(r"[0-9]{15}|E\+1[5-9]")


def as_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    # A workbook keeps 15 digits of a number, so a longer one must not pass for an id.
    if abs(cell) > 1e15:
        return f"{cell:.5E}"
    # With three decimals, it would look like a number with a thousands separator.
    return f"{cell:.0f}" if cell.is_integer() else f"{cell:.6f}"


def limit_resources(max_output_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_FSIZE, (max_output_bytes, max_output_bytes))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> int:
    from python_calamine import CalamineError, CalamineWorkbook

    limit_resources(int(sys.argv[1]))
    try:
        workbook = CalamineWorkbook.from_filelike(sys.stdin.buffer)
        sheets = [sheet for sheet in map(workbook.get_sheet_by_name, workbook.sheet_names) if sheet.height]
    except CalamineError:
        return UNREADABLE
    with_members = [
        sheet
        for sheet in sheets
        if any(
            HOLDS_AN_ID.search(as_text(cell))
            for row in itertools.islice(sheet.iter_rows(), ROWS_SEARCHED)
            for cell in row
        )
    ]
    if len(with_members) > 1:
        return SEVERAL_SHEETS
    output = io.TextIOWrapper(sys.stdout.buffer, "utf-8", newline="")
    for sheet in (with_members or sheets)[:1]:
        csv.writer(output).writerows(map(as_text, row) for row in sheet.iter_rows())
    output.flush()
    return 0


if __name__ == "__main__":
    sys.exit(main())
