"""Many rows of whole numbers in one statement, as one JSON value each way.

The ORM builds an object for every row, and SQLite's driver gives up the interpreter lock for each, which the gateway's
thread then keeps for milliseconds. Either costs more than everything else that a message needs.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.db import connection

LARGE_CACHE_KIB = 48_000
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def given(*columns: str) -> str:
    """A table called `given` for a FROM clause. It takes one parameter, from `packed`."""
    return _given(connection.vendor, columns)


@cache
def _given(vendor: str, columns: tuple[str, ...]) -> str:
    if vendor == "sqlite":
        cell, source = "json_extract(value, '$[{}]')", "json_each(%s)"
    else:
        cell, source = "(value->>{})::bigint", "jsonb_array_elements(%s::jsonb)"
    cells = ", ".join(f"{cell.format(index)} AS {name}" for index, name in enumerate(columns))
    return f"(SELECT {cells} FROM {source}) AS given"


def packed(rows: Iterable[Sequence[int]]) -> str:
    return _encode(list(rows))


def execute(sql: str, *params: Any) -> int:
    """Returns how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return int(cursor.rowcount)


def select(columns: str, rest: str, *params: Any) -> list[list[int]]:
    """The rows of `SELECT columns FROM rest`, in no particular order."""
    if connection.vendor == "sqlite":
        everything = f"json_group_array(json_array({columns}))"
    else:
        everything = f"json_agg(json_build_array({columns}))::text"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {everything} FROM {rest}", params)
        rows: list[list[int]] = json.loads(cursor.fetchone()[0] or "[]")
        return rows


@contextmanager
def large_cache() -> Iterator[None]:
    """Many members touch all of the leaderboard's index. In its usual 2 MB, SQLite writes each page again and again."""
    if connection.vendor != "sqlite":
        yield
        return
    [[usual]] = select("cache_size", "pragma_cache_size")
    execute(f"PRAGMA cache_size = -{LARGE_CACHE_KIB}")
    try:
        yield
    finally:
        execute(f"PRAGMA cache_size = {usual}")
