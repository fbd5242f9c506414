import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connection

logger = logging.getLogger(__name__)

T = TypeVar("T")

# The database is down or busy: the same work may well succeed later.
UNAVAILABLE = (OperationalError, InterfaceError)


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
