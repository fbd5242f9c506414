import base64
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from pydantic_core import to_json

from tomori.core.errors import Refused
from tomori.encryption import as_stored, encrypt
from tomori.installation.keys import KEY_CHECK, stored_installation
from tomori.installation.upgrading import Schema
from tomori.ops.backups import layout
from tomori.ops.backups.files import atomic_file


def write_backup(path: Path) -> int:
    """Returns the number of rows. The file appears only once it is whole, and only its owner can read it."""
    if path.exists():
        raise Refused(f"{path} exists already. Choose another name.")
    schema = Schema()
    if not schema.applied:
        raise Refused(f"There is nothing to back up in {settings.DATA_DIR}. Check TOMORI_DATA_DIR and DATABASE_URL.")
    schema.require_usable()
    with atomic_file(path) as file:
        # Data so repetitive that a restore would take it for an attack is written again, uncompressed.
        for compression in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
            file.seek(0)
            with zipfile.ZipFile(file, "w", compression) as archive, consistent_read():
                rows = _write_tables(archive, sorted(schema.applied))
            if not layout.inflates_too_much(archive, file.tell()):
                break
    return rows


def _write_tables(archive: zipfile.ZipFile, migrations: list[tuple[str, str]]) -> int:
    rows, columns = 0, {}
    for table, model in layout.tables_after(migrations).items():
        if table in layout.NEVER_KEPT:
            continue
        fields = layout.fields_of(model)
        columns[table] = list(fields)
        stored = model._base_manager.order_by("pk").values_list(*map(as_stored, fields.values()))
        with archive.open(layout.rows_file(table), "w", force_zip64=True) as file:
            for values in stored.iterator(layout.BATCH_ROWS):
                row = layout.sealed(table, dict(zip(fields, values, strict=True)))
                file.write(to_json([_as_text(each) for each in row.values()]) + b"\n")
                rows += 1
    manifest = layout.Manifest(
        format=layout.FORMAT,
        migrations=migrations,
        key_check=encrypt(KEY_CHECK),
        locked_key=stored_installation()[1],
        columns=columns,
    )
    archive.writestr(layout.MANIFEST, manifest.model_dump_json(indent=1))
    if (sandbox := settings.DATA_DIR / layout.SANDBOX).exists():
        archive.write(sandbox, layout.SANDBOX)
    return rows


def _as_text(value: object) -> object:
    """A `BinaryField` reads base64."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else value


@contextmanager
def consistent_read() -> Iterator[None]:
    """Every table is read as it was at the same instant, while Tomori goes on writing."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            # Our usual transactions take SQLite's write lock, which would stop the bot for the whole backup.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
