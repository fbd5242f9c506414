import base64
import hashlib
import logging
from collections.abc import Iterable, Iterator
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.apps import apps
from django.conf import settings
from django.db import models
from django.db.models.functions import Cast

logger = logging.getLogger(__name__)


def _fernet() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(settings.ENCRYPTION_KEY.encode()).digest()))


def encrypt(text: str) -> str:
    return _fernet().encrypt(text.encode()).decode()


def decrypt(stored: str) -> str | None:
    """None if it was encrypted with another key."""
    try:
        return _fernet().decrypt(stored).decode()
    except InvalidToken:
        return None


class EncryptedTextField(models.TextField[str, str]):
    """Plain text in Python; encrypted in the database and in backups."""

    def get_prep_value(self, value: Any) -> Any:
        return encrypt(value) if value else value

    def from_db_value(self, value: str | None, *_: Any) -> str | None:
        if not value or (value := decrypt(value)) is not None:
            return value
        logger.error("%s was encrypted with another key. Restore encryption.key, or enter the value again.", self)
        return ""


def as_stored(field: models.Field[Any, Any]) -> Cast | str:
    """What to select so that an encrypted field stays encrypted."""
    return Cast(field.attname, models.TextField()) if isinstance(field, EncryptedTextField) else field.attname


def encrypted_fields(of: Iterable[type[models.Model]]) -> list[EncryptedTextField]:
    return [field for model in of for field in model._meta.concrete_fields if isinstance(field, EncryptedTextField)]


def stored_values(field: EncryptedTextField) -> Iterator[tuple[Any, str]]:
    """Each row's key and its value, still encrypted. Empty values are left out."""
    rows = field.model._base_manager.values_list("pk", as_stored(field))
    return ((pk, stored) for pk, stored in rows.iterator() if stored)


def count_unreadable() -> int:
    fields = encrypted_fields(apps.get_models())
    return sum(decrypt(stored) is None for field in fields for _pk, stored in stored_values(field))
