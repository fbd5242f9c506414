from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


@contextmanager
def channel_lock(channel_id: int) -> Iterator[None]:
    """A transaction in which nothing else happens to this channel's holds and turns, in any process."""
    with transaction.atomic():
        # SQLite runs one transaction at a time by itself.
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [channel_id])
        yield
