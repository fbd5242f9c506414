import itertools
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.color import no_style
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Field, JSONField, Model
from pydantic_core import from_json

from tomori.backups.layout import BATCH_ROWS, FORMAT, MANIFEST, SANDBOX, Manifest, fields_of, rows_file, tables_after
from tomori.database import migrate
from tomori.encryption import EncryptedTextField, decrypt
from tomori.errors import Refused
from tomori.teams.models import User

OTHER_KEY = (
    "This backup's API keys and memories were encrypted with another key. Copy encryption.key from the old data "
    "folder to "
    "{folder}, or set TOMORI_ENCRYPTION_KEY to it. If it is lost, --without-keys restores all but those."
)


def restore_backup(path: Path, *, without_keys: bool = False) -> int:
    """Into a database that has no users. Returns the number of rows; on any error, none is restored."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            _refuse_unless_restorable(manifest, without_keys=without_keys)
            try:
                _migrate_to(manifest)
                rows = _load_tables(archive, manifest, without_keys=without_keys)
            finally:
                migrate()
            if SANDBOX in archive.namelist():
                (settings.DATA_DIR / SANDBOX).write_bytes(archive.read(SANDBOX))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, IntegrityError) as error:
        raise Refused(f"{path} is damaged, or is not a backup by `tomori backup`: {error}") from error
    return rows


def _refuse_unless_restorable(manifest: Manifest, *, without_keys: bool) -> None:
    if manifest.format > FORMAT or set(manifest.migrations) - set(MigrationExecutor(connection).loader.graph.nodes):
        raise Refused("A later release of Tomori made this backup. Upgrade, then restore it.")
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise Refused("This database is in use: it has users. Restore into a new data folder or an empty database.")
    if not without_keys and decrypt(manifest.key_check) is None:
        raise Refused(OTHER_KEY.format(folder=settings.DATA_DIR))


def _migrate_to(manifest: Manifest) -> None:
    """The tables are first made as the backup knew them, so that later migrations then upgrade its rows."""
    wanted = set(manifest.migrations)
    for backwards in (True, False):
        executor = MigrationExecutor(connection)
        in_order = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
        applied = set(executor.loader.applied_migrations)
        to_run = applied - wanted if backwards else wanted - applied
        plan = [(each, backwards) for each, _ in in_order if (each.app_label, each.name) in to_run]
        if plan:
            executor.migrate([], plan[::-1] if backwards else plan)


@transaction.atomic
def _load_tables(archive: zipfile.ZipFile, manifest: Manifest, *, without_keys: bool) -> int:
    tables, quote, rows = tables_after(manifest.migrations), connection.ops.quote_name, 0
    with connection.cursor() as cursor:
        # Migrating makes a few rows, such as permissions, which the backup has under its own ids.
        for statement in connection.ops.sql_flush(no_style(), list(tables)):
            cursor.execute(statement)
        for table, model in tables.items():
            columns = manifest.columns[table]
            names, slots = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
            remaining = _rows(archive, model, columns, without_keys=without_keys)
            # Plain SQL, since saving through a model would set each creation time to now.
            while batch := list(itertools.islice(remaining, BATCH_ROWS)):
                cursor.executemany(f"INSERT INTO {quote(table)} ({names}) VALUES ({slots})", batch)
                rows += len(batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
    return rows


def _rows(archive: zipfile.ZipFile, model: type[Model], columns: list[str], *, without_keys: bool) -> Iterator[Any]:
    fields = [fields_of(model)[column] for column in columns]
    with archive.open(rows_file(model._meta.db_table)) as file:
        for line in file:
            cells = zip(fields, from_json(line), strict=True)
            yield [_for_database(field, value, without_keys=without_keys) for field, value in cells]


def _for_database(field: Field[Any, Any], value: Any, *, without_keys: bool) -> Any:
    if isinstance(field, EncryptedTextField):
        return "" if without_keys and value else value
    if isinstance(field, JSONField) and not field.null:
        return connection.ops.adapt_json_value(value, field.encoder)
    return field.get_db_prep_save(None if value is None else field.to_python(value), connection)
