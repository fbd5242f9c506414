"""Only `tomori serve` and `tomori migrate` change an existing database's tables. Everything else only checks."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import migrate as django_migrate
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from filelock import FileLock, Timeout

from tomori.core.errors import Refused
from tomori.installation.keys import WrongKey, is_right_key, record_key
from tomori.installation.new_database import create_tables_if_empty

logger = logging.getLogger(__name__)

COPY_SUFFIX = ".before-upgrade-"
WAIT_FOR_OTHERS_SECONDS = 3


class Schema:
    """The migrations that the database has had, against those of this release."""

    def __init__(self) -> None:
        self.loader = MigrationLoader(connection)
        self.applied, known = set(self.loader.applied_migrations), set(self.loader.graph.nodes)
        self.missing, self.unknown = known - self.applied, self.applied - known

    def models(self) -> Iterator[type[Model]]:
        """As the database has them now."""
        yield from self.loader.project_state(list(self.applied - self.unknown)).apps.get_models()

    def require_known(self) -> None:
        if self.unknown:
            raise Refused(
                "A later release of Tomori has upgraded this database. Use that release, or restore a backup."
            )

    def require_usable(self) -> None:
        self.require_known()
        if not is_right_key(self.models()):
            raise WrongKey


@contextmanager
def migration_lock() -> Iterator[None]:
    """`serve` and `bootstrap` may start at the same moment."""
    with FileLock(settings.DATA_DIR / "migrate.lock", is_singleton=True):
        path = Path(connection.settings_dict["NAME"])
        # SQLite would make it readable by everyone.
        if connection.vendor == "sqlite" and path.is_absolute() and path.parent.is_dir() and not path.exists():
            path.touch(mode=0o600)
        yield


@contextmanager
def sole_server() -> Iterator[None]:
    try:
        held = FileLock(settings.DATA_DIR / "serve.lock", blocking=False).acquire()
    except Timeout:
        raise Refused(f"`tomori serve` is already running on {settings.DATA_DIR}. Stop it first.") from None
    with held:
        yield


def require_current_database() -> None:
    """An empty database is set up, since there is nothing in it to damage."""
    with migration_lock():
        schema = Schema()
        if not schema.applied:
            run_migrations()
            return
        schema.require_usable()
        if schema.missing:
            raise Refused(
                "This database is from an earlier release, and was left as it is. Stop that release, then run "
                "`tomori migrate` or `tomori serve`."
            )
        record_key()


def upgrade() -> None:
    with upgrading() as is_needed:
        if is_needed:
            run_migrations()
        record_key()


def run_migrations() -> None:
    create_tables_if_empty()
    call_command(django_migrate.Command(), interactive=False, verbosity=0)
    record_key()


@contextmanager
def upgrading() -> Iterator[bool]:
    """Makes it safe to migrate, and tells whether there is anything to do."""
    with migration_lock():
        schema = Schema()
        schema.require_usable()
        if schema.applied and schema.missing and (path := sqlite_path()):
            _copy_database(path, path.with_name(f"{path.name}{COPY_SUFFIX}{len(schema.applied)}"))
        yield bool(schema.missing)


def sqlite_path() -> Path | None:
    path = Path(connection.settings_dict["NAME"])
    return path if connection.vendor == "sqlite" and path.is_file() else None


def _copy_database(path: Path, copy: Path) -> None:
    """The copy is named after the migrations that it has, so a retry after a failure never replaces the first one."""
    connection.close()
    partial = copy.with_name(f"{copy.name}.partial")
    with closing(sqlite3.connect(path, timeout=WAIT_FOR_OTHERS_SECONDS, isolation_level=None)) as database:
        try:
            # In this mode the lock is refused while any other process has the database open.
            database.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.OperationalError:
            raise Refused(f"Another process is using {path}. Stop the earlier release, then upgrade.") from None
        try:
            partial.unlink(missing_ok=True)
            partial.touch(mode=0o600)
            with closing(sqlite3.connect(partial)) as target:
                database.backup(target)
        except sqlite3.Error as error:
            partial.unlink()
            raise Refused(f"{path} could not be copied, so it was not upgraded: {error}") from error
    partial.replace(copy)
    logger.info("Upgrading the database. It was copied to %s first.", copy)
