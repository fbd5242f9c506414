import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.conf import settings
from django.core.management import call_command
from django.db import InterfaceError, OperationalError, connection
from filelock import FileLock

logger = logging.getLogger(__name__)

T = TypeVar("T")

# The database is down or busy: the same work may well succeed later.
UNAVAILABLE = (OperationalError, InterfaceError)


def migrate() -> None:
    """Safe to call from two processes at once, as `serve` and `bootstrap` do."""
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        call_command("migrate", interactive=False, verbosity=0)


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
