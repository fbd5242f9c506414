import json
import zipfile
from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model
from pydantic import BaseModel

from tomori.encryption import decrypt, encrypt

FORMAT = 2
MANIFEST, SANDBOX = "manifest.json", "sandbox.json"
BATCH_ROWS = 2000
MAX_MANIFEST_BYTES = 2**20
# No request or answer that fills a row may pass 5 MB.
MAX_ROW_BYTES = 32 * 2**20
# Rows shrink to about a tenth. A file that is made to exhaust the disk shrinks to a thousandth.
MAX_INFLATION = 200
ALWAYS_ALLOWED_BYTES = 256 * 2**20
# A session's key signs in whoever holds it.
NEVER_KEPT = {"django_session"}
OUTBOX = "bot_effect"

Migration = tuple[str, str]


class Manifest(BaseModel):
    format: int
    migrations: list[Migration]
    # Anything encrypted, so that a restore can tell whether it has the right key.
    key_check: str
    # The encryption key, locked with the backup passphrase.
    locked_key: str = ""
    columns: dict[str, list[str]]


def rows_file(table: str) -> str:
    return f"tables/{table}.jsonl"


def tables_after(migrations: Iterable[Migration]) -> dict[str, type[Model]]:
    """The models as those migrations left them, by table."""
    state = MigrationLoader(connection).project_state(list(migrations))
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def fields_of(model: type[Model]) -> dict[str, Field[Any, Any]]:
    return {str(field.column): field for field in model._meta.local_fields if field.concrete}


def inflates_too_much(archive: zipfile.ZipFile, size: int) -> bool:
    """`zipfile` never reads more than an entry declares."""
    return sum(entry.file_size for entry in archive.infolist()) > max(ALWAYS_ALLOWED_BYTES, MAX_INFLATION * size)


def sealed(table: str, row: dict[str, Any]) -> dict[str, Any]:
    """A message in the outbox may be a DM, or quote a memory, so a backup encrypts it."""
    if table == OUTBOX and "body" in row["payload"]:
        return row | {"payload": {"sealed": encrypt(json.dumps(row["payload"]))}}
    return row


def unsealed(table: str, row: dict[str, Any]) -> dict[str, Any]:
    if table == OUTBOX and "sealed" in row["payload"]:
        if text := decrypt(row["payload"]["sealed"]):
            return row | {"payload": json.loads(text)}
        lost = {} if row["settled_at"] else {"state": "cancelled", "settled_at": row["created_at"]}
        return row | lost | {"payload": {}}
    return row
