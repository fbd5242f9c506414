import base64
import hashlib
import logging
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.db import models

logger = logging.getLogger(__name__)


def _fernet() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(settings.ENCRYPTION_KEY.encode()).digest()))


class EncryptedTextField(models.TextField[str, str]):
    """Plain text in Python; encrypted in the database and in dumps."""

    def get_prep_value(self, value: Any) -> Any:
        return _fernet().encrypt(value.encode()).decode() if value else value

    def from_db_value(self, value: str | None, *_: Any) -> str | None:
        try:
            return _fernet().decrypt(value).decode() if value else value
        except InvalidToken:
            logger.error("%s was encrypted with another key. Restore encryption.key, or enter the value again.", self)
            return ""
