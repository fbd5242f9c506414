"""What a server's admins have set, read once per change, and the server's one lock.

Rows that are read through a `Configuration` are shared between threads, so nobody may change them.
"""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.db import connection

from tomori.core import bulk
from tomori.servers.models import Server
from tomori.servers.revisions import on_new_revision

T = TypeVar("T")
Parts = dict[Callable[[Any], Any], Any]


@dataclass(frozen=True)
class Configuration:
    server: Server
    revision: int
    # Roles and channels have a revision of their own, so that a new thread compiles no graph again.
    mirror_revision: int
    parts: Parts = field(default_factory=dict)
    mirror_parts: Parts = field(default_factory=dict)

    def get(self, load: Callable[[Server], T]) -> T:
        """What `load` returned at this revision. It is not called again until a `Revisioned` model changes."""
        return _loaded(self.parts, load, self.server)

    def get_from_mirror(self, load: Callable[[Server], T]) -> T:
        """Like `get`, but also loaded again when a role or a channel changes."""
        return _loaded(self.mirror_parts, load, self.server)

    def derive(self, build: Callable[["Configuration"], T]) -> T:
        """Like `get_from_mirror`, for what is built from other parts."""
        return _loaded(self.mirror_parts, build, self)


def _loaded(parts: Parts, load: Callable[[Any], T], source: Server | Configuration) -> T:
    if load not in parts:
        parts[load] = load(source)
    found: T = parts[load]
    return found


_cached: dict[int, Configuration] = {}
_this_thread = threading.local()


def configuration_of(server_id: int) -> Configuration:
    if configuration := configurations_of([server_id]).get(server_id):
        return configuration
    raise Server.DoesNotExist


def configurations_of(server_ids: Collection[int]) -> dict[int, Configuration]:
    """Costs one statement while nothing has changed. A server that has no row is left out."""
    checked: dict[int, Configuration | None] = getattr(_this_thread, "checked", {})
    found = {each: known for each in server_ids if (known := checked.get(each))}
    return found | _current([each for each in server_ids if each not in checked])


@contextmanager
def checked_once(server_ids: Collection[int]) -> Iterator[None]:
    """So that the listeners of one batch of messages share one check of these servers' revisions."""
    _this_thread.checked = dict.fromkeys(server_ids) | _current(server_ids)
    try:
        yield
    finally:
        del _this_thread.checked


def lock_server(server_id: int) -> Configuration:
    """Whatever writes XP, "once" counts or timers takes this first, so that no update is lost and none deadlocks.

    It is held until the transaction ends. On SQLite, every transaction holds the whole database already.
    """
    if configuration := lock_servers([server_id]).get(server_id):
        return configuration
    raise Server.DoesNotExist


def lock_servers(server_ids: Collection[int]) -> dict[int, Configuration]:
    """In order of id, as everyone who takes several must. A server that has no row is left out."""
    if not connection.in_atomic_block:
        raise RuntimeError("A lock needs a transaction")
    return _current(server_ids, "ORDER BY id FOR NO KEY UPDATE" if connection.features.has_select_for_update else "")


def _current(server_ids: Collection[int], locking: str = "") -> dict[int, Configuration]:
    if not server_ids:
        return {}
    # Written out, because the ORM takes five times as long and every message comes this way.
    wanted, columns = ", ".join(["%s"] * len(server_ids)), "id, revision, mirror_revision"
    servers = f"(SELECT {columns} FROM servers_server WHERE id IN ({wanted}) {locking}) AS servers"
    return {row[0]: found for row in bulk.select(columns, servers, *server_ids) if (found := _at_revision(*row))}


def _at_revision(server_id: int, revision: int, mirror_revision: int) -> Configuration | None:
    old = _cached.get(server_id)
    if old and old.revision == revision:
        if old.mirror_revision == mirror_revision:
            return old
        new = Configuration(old.server, revision, mirror_revision, old.parts)
    elif server := Server.objects.filter(pk=server_id).first():
        new = Configuration(server, revision, mirror_revision)
    else:
        return None
    _cached[server_id] = new
    return new


def _forget(server_ids: Collection[int]) -> None:
    """Drops the cached entries, since a part loaded from now on could include a write that is later rolled back."""
    for server_id in server_ids:
        _cached.pop(server_id, None)
        getattr(_this_thread, "checked", {}).pop(server_id, None)


on_new_revision.append(_forget)
