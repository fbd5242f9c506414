import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError, connection
from django.db.models import QuerySet

logger = logging.getLogger(__name__)

T = TypeVar("T")

# The database is down or busy: the same work may well succeed later.
UNAVAILABLE = (OperationalError, InterfaceError)
SQLITE_TEMPORARY = ("BUSY", "LOCKED", "FULL", "IOERR", "CANTOPEN", "NOMEM", "PROTOCOL")
# By class: a lost connection, a deadlock, no resources, a lock not got, a shutdown, and a system error.
POSTGRESQL_TEMPORARY = ("08", "40", "53", "55P03", "57", "58")
DELETED_AT_ONCE = 500


def is_temporary(error: BaseException) -> bool:
    """Django raises the same class for a busy database as for, say, a missing column, which no wait will mend."""
    if not isinstance(error, UNAVAILABLE):
        return False
    if name := getattr(error.__cause__, "sqlite_errorname", None):
        return bool(name.removeprefix("SQLITE_").startswith(SQLITE_TEMPORARY))
    code = getattr(error.__cause__, "sqlstate", None)
    return code is None or code.startswith(POSTGRESQL_TEMPORARY)


def delete_in_batches(rows: QuerySet[Any]) -> None:
    """Other writers get their turn in between, where one long delete would keep them all waiting on SQLite."""
    while ids := list(rows.order_by().values_list("pk", flat=True)[:DELETED_AT_ONCE]):
        rows.filter(pk__in=ids).delete()


@contextmanager
def reconnecting() -> Iterator[None]:
    """For long-lived threads, which keep their connection: drop it when it breaks, so the next use opens a new one."""
    try:
        yield
    except UNAVAILABLE:
        connection.close()
        raise


def chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
