"""Django's SQLite backend, with a pool, and with turns at writing.

Every request and every task opens a connection, and a new one spends milliseconds reading every table's definition.
"""

import threading
from sqlite3 import Connection, Cursor
from typing import Any
from weakref import WeakSet

from django.conf import settings
from django.db.backends.sqlite3 import base

from tomori.core.sqlite3.turns import in_turn

# Each keeps a page cache of up to 2 MB.
MAX_IDLE = 3

_idle: dict[str, list[Connection]] = {}
_lock = threading.Lock()


def start_sqlite_pool() -> None:
    """Not before an upgrade or a restore, which need the file closed. On PostgreSQL it has no effect."""
    _idle.setdefault(settings.DATABASES["default"]["NAME"], [])


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(in_turn)
        self.cursors = WeakSet[Cursor]()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        with _lock:
            if idle := _idle.get(self.settings_dict["NAME"]):
                return idle.pop()
        return super().get_new_connection(conn_params)

    def create_cursor(self, name: Any = None) -> Any:
        self.cursors.add(cursor := super().create_cursor(name))
        return cursor

    def _close(self) -> None:
        if self.connection and not self._return_to_pool(self.connection):
            with self.wrap_database_errors:
                self.connection.close()
        self.cursors.clear()

    def _return_to_pool(self, connection: Connection) -> bool:
        idle = _idle.get(self.settings_dict["NAME"])
        if idle is None or self.errors_occurred or self.in_atomic_block or connection.in_transaction:
            return False
        # One that has rows left to read would show the next user the database as it was.
        for cursor in self.cursors:
            cursor.close()
        with _lock:
            if has_room := len(idle) < MAX_IDLE:
                idle.append(connection)
        return has_room
