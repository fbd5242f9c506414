from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model
from pydantic import BaseModel

FORMAT = 1
MANIFEST, SANDBOX = "manifest.json", "sandbox.json"
BATCH_ROWS = 2000

Migration = tuple[str, str]


class Manifest(BaseModel):
    format: int
    migrations: list[Migration]
    # Anything encrypted, so that a restore can tell whether it has the right key.
    key_check: str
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
