import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.migrations.exceptions import NodeNotFoundError
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Field, JSONField, Model
from django.utils import timezone
from pydantic_core import from_json

from tomori.core.errors import Refused
from tomori.core.text import shorten
from tomori.encryption import EncryptedTextField, decrypt
from tomori.installation import keys
from tomori.installation.held import hold_pending_work
from tomori.installation.models import Installation
from tomori.installation.new_database import create_tables_if_empty
from tomori.installation.passphrase import unlock
from tomori.installation.upgrading import Schema, migration_lock, run_migrations, sole_server
from tomori.ops.backups import layout
from tomori.ops.backups.layout import Manifest
from tomori.teams.models import User

OTHER_KEY = (
    "This backup's API keys and memories were encrypted with another key. {passphrase}Copy encryption.key from the old "
    "data folder to {folder}, or set TOMORI_ENCRYPTION_KEY to it. If it is lost, --without-keys restores all but those."
)
BAD_VALUE = (ValueError, TypeError, ArithmeticError, AttributeError, ValidationError)
BAD_FILE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, NodeNotFoundError, DatabaseError)


def restore_backup(
    path: Path, *, passphrase: Callable[[], str], without_keys: bool = False, resume_pending: bool = False
) -> int:
    """Into a database that has no users. Returns the number of rows; on any error, none is restored."""
    with sole_server(), migration_lock():
        try:
            with zipfile.ZipFile(path) as archive:
                manifest = _read_manifest(archive, path)
                _refuse_unless_restorable(manifest)
                if not without_keys:
                    _find_key(manifest, passphrase)
                _migrate_to(manifest)
                rows = _load(archive, manifest, without_keys=without_keys)
        except OperationalError:
            raise
        except (*BAD_FILE, *BAD_VALUE) as error:
            cause = shorten(" ".join(str(error).split()), 300)
            raise Refused(f"{path} is damaged, or is not a backup by `tomori backup`: {cause}") from error
        finally:
            # Also after a failure, which would otherwise leave an empty database that seems to need an upgrade.
            if _has_table(User) and not User.objects.exists() and not Schema().unknown:
                run_migrations()
        run_migrations()
        if not resume_pending:
            hold_pending_work()
            Installation.store(restored_at=timezone.now())
    return rows


def _has_table(model: type[Model]) -> bool:
    return model._meta.db_table in connection.introspection.table_names()


def _read_manifest(archive: zipfile.ZipFile, path: Path) -> Manifest:
    if layout.inflates_too_much(archive, path.stat().st_size):
        raise ValueError(f"it unpacks to more than {layout.MAX_INFLATION} times its size, which no backup does")
    if archive.getinfo(layout.MANIFEST).file_size > layout.MAX_MANIFEST_BYTES:
        raise ValueError("its manifest is too large")
    return Manifest.model_validate_json(archive.read(layout.MANIFEST))


def _refuse_unless_restorable(manifest: Manifest) -> None:
    (schema := Schema()).require_known()
    if manifest.format > layout.FORMAT or set(manifest.migrations) - set(schema.loader.graph.nodes):
        raise Refused("A later release of Tomori made this backup. Upgrade, then restore it.")
    if _has_table(User) and User.objects.exists():
        raise Refused("This database is in use: it has users. Restore into a new data folder or an empty database.")


def _find_key(manifest: Manifest, passphrase: Callable[[], str]) -> None:
    if decrypt(manifest.key_check) is None and manifest.locked_key and (typed := passphrase()).strip():
        keys.use_key(unlock(manifest.locked_key, typed))
    if decrypt(manifest.key_check) is None:
        way = "Give its backup passphrase, at the prompt or on standard input. Or: " if manifest.locked_key else ""
        raise Refused(OTHER_KEY.format(passphrase=way, folder=settings.DATA_DIR))


def _migrate_to(manifest: Manifest) -> None:
    """The tables are first made as the backup knew them, so that later migrations then upgrade its rows."""
    wanted = set(manifest.migrations)
    if wanted == Schema().missing:
        create_tables_if_empty()
    for backwards in (True, False):
        executor = MigrationExecutor(connection)
        in_order = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
        applied = set(executor.loader.applied_migrations)
        to_run = applied - wanted if backwards else wanted - applied
        plan = [(each, backwards) for each, _ in in_order if (each.app_label, each.name) in to_run]
        if plan:
            executor.migrate([], plan[::-1] if backwards else plan)


@transaction.atomic
def _load(archive: zipfile.ZipFile, manifest: Manifest, *, without_keys: bool) -> int:
    tables, quote, rows = layout.tables_after(manifest.migrations), connection.ops.quote_name, 0
    left_out = layout.NEVER_KEPT | ({Installation._meta.db_table} if without_keys else set())
    with connection.cursor() as cursor:
        # Migrating makes a few rows, such as permissions, which the backup has under its own ids.
        for statement in connection.ops.sql_flush(no_style(), list(tables)):
            cursor.execute(statement)
        for table in sorted(tables.keys() - left_out):
            columns = manifest.columns[table]
            names, slots = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
            # Plain SQL, since saving through a model would set each creation time to now.
            for batch in _batches(archive, tables[table], columns, without_keys=without_keys):
                cursor.executemany(f"INSERT INTO {quote(table)} ({names}) VALUES ({slots})", batch)
                rows += len(batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
    connection.check_constraints()
    # Before the commit, so that the rows are never there without their key.
    if not without_keys:
        keys.keep_key()
    _copy_sandbox(archive)
    return rows


def _batches(
    archive: zipfile.ZipFile, model: type[Model], columns: list[str], *, without_keys: bool
) -> Iterator[list[Any]]:
    table, known = model._meta.db_table, layout.fields_of(model)
    fields, batch, size = [known[column] for column in columns], [], 0
    with archive.open(name := layout.rows_file(table)) as file:
        for number, line in enumerate(iter(lambda: file.readline(layout.MAX_ROW_BYTES), b""), 1):
            try:
                if len(line) >= layout.MAX_ROW_BYTES:
                    raise ValueError(f"a row may be at most {layout.MAX_ROW_BYTES // 2**20} MB")
                row = layout.unsealed(table, dict(zip(columns, from_json(line), strict=True)))
                cells = zip(fields, row.values(), strict=True)
                batch.append([_for_database(field, value, without_keys=without_keys) for field, value in cells])
            except BAD_VALUE as error:
                raise ValueError(f"{name}, line {number}: {error}") from error
            size += len(line)
            if len(batch) == layout.BATCH_ROWS or size > layout.MAX_ROW_BYTES:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _for_database(field: Field[Any, Any], value: Any, *, without_keys: bool) -> Any:
    if isinstance(field, EncryptedTextField):
        return "" if without_keys and value else value
    if isinstance(field, JSONField) and not field.null:
        return connection.ops.adapt_json_value(value, field.encoder)
    return field.get_db_prep_save(None if value is None else field.to_python(value), connection)


def _copy_sandbox(archive: zipfile.ZipFile) -> None:
    if layout.SANDBOX in archive.namelist():
        path, partial = settings.DATA_DIR / layout.SANDBOX, settings.DATA_DIR / "sandbox.partial"
        partial.touch(mode=0o600)
        with archive.open(layout.SANDBOX) as source, partial.open("wb") as target:
            shutil.copyfileobj(source, target)
        partial.replace(path)
