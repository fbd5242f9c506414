import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from pydantic_core import to_json

from tomori.backups.layout import BATCH_ROWS, FORMAT, MANIFEST, SANDBOX, Manifest, fields_of, rows_file, tables_after
from tomori.encryption import as_stored, encrypt
from tomori.errors import Refused


def write_backup(path: Path) -> int:
    """Returns the number of rows. The file appears only once it is whole, and only its owner can read it."""
    if path.exists():
        raise Refused(f"{path} exists already. Choose another name.")
    loader = MigrationLoader(connection)
    if not loader.applied_migrations:
        raise Refused(f"There is nothing to back up in {settings.DATA_DIR}. Check TOMORI_DATA_DIR and DATABASE_URL.")
    if set(loader.applied_migrations) - set(loader.graph.nodes):
        raise Refused("A later release of Tomori made this database. Back it up with that release.")
    with NamedTemporaryFile(dir=path.parent, prefix=f"{path.name}.", suffix=".partial", delete=False) as partial:
        try:
            with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive, one_moment():
                rows = _write_tables(archive, sorted(loader.applied_migrations))
        except BaseException:
            Path(partial.name).unlink()
            raise
    Path(partial.name).rename(path)
    return rows


def _write_tables(archive: zipfile.ZipFile, migrations: list[tuple[str, str]]) -> int:
    rows, columns = 0, {}
    for table, model in tables_after(migrations).items():
        fields = fields_of(model)
        columns[table] = list(fields)
        stored = model._base_manager.order_by("pk").values_list(*map(as_stored, fields.values()))
        with archive.open(rows_file(table), "w", force_zip64=True) as file:
            for row in stored.iterator(BATCH_ROWS):
                file.write(to_json(row) + b"\n")
                rows += 1
    manifest = Manifest(format=FORMAT, migrations=migrations, key_check=encrypt("Tomori"), columns=columns)
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    if (sandbox := settings.DATA_DIR / SANDBOX).exists():
        archive.write(sandbox, SANDBOX)
    return rows


@contextmanager
def one_moment() -> Iterator[None]:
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
