"""Makes a process's threads take turns at writing to SQLite.

SQLite has no queue for its one write lock: a writer that waits sleeps and tries again, so a thread that writes without
a pause keeps all others out. Here a writer holds a gate while it waits, and the busy thread has to pass that gate too.
"""

import re
import threading
import time
from collections.abc import Callable
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper

# Past this, another process holds the lock, and each writer is left to SQLite's own timeout.
MAX_WAIT_SECONDS = 2
CHECK_EVERY_SECONDS = 0.0005
WRITE = re.compile(r"\s*(BEGIN|INSERT|UPDATE|DELETE)\b", re.IGNORECASE)

_gate = threading.Lock()
_last_writer: BaseDatabaseWrapper | None = None


def in_turn(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    needs_lock = not context["connection"].connection.in_transaction and WRITE.match(sql)
    has_gate = needs_lock and _gate.acquire(timeout=MAX_WAIT_SECONDS)
    try:
        if has_gate:
            _wait_for_last_writer(context["connection"])
        return execute(sql, params, many, context)
    finally:
        if has_gate:
            _gate.release()


def _wait_for_last_writer(next_writer: BaseDatabaseWrapper) -> None:
    """SQLite's own sleeps grow to 100 ms. Behind the gate, the database would stand idle for the rest of each."""
    global _last_writer
    last, deadline = _last_writer, time.monotonic() + MAX_WAIT_SECONDS
    while last and last is not next_writer and _is_in_a_transaction(last) and time.monotonic() < deadline:
        time.sleep(CHECK_EVERY_SECONDS)
    _last_writer = next_writer


def _is_in_a_transaction(connection: BaseDatabaseWrapper) -> bool:
    """By Django's own attributes, since another thread may be closing SQLite's connection."""
    return connection.connection is not None and not connection.autocommit
