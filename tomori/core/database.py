import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import Model, QuerySet

logger = logging.getLogger(__name__)

T = TypeVar("T")
M = TypeVar("M", bound=Model)

# The database is down or busy: the same work may well succeed later.
UNAVAILABLE = (OperationalError, InterfaceError)
SQLITE_TEMPORARY = ("BUSY", "LOCKED", "FULL", "IOERR", "CANTOPEN", "NOMEM", "PROTOCOL")
# By class: a lost connection, a deadlock, no resources, a lock not got, a shutdown, and a system error.
POSTGRESQL_TEMPORARY = ("08", "40", "53", "55P03", "57", "58")
DELETED_AT_ONCE = 500


def is_temporary(error: BaseException) -> bool:
    """Whether a retry may succeed. Django raises the same class for a busy database as for, say, a missing column."""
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


def create_once(model: type[M], key: str, **fields: Any) -> tuple[M, bool]:
    """Like `get_or_create` for a unique `key` that is nearly always new, and so does not look first."""
    try:
        with transaction.atomic():
            return model._default_manager.create(key=key, **fields), True
    except IntegrityError:
        if found := model._default_manager.filter(key=key).first():
            return found, False
        raise
