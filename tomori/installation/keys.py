"""Refuses to run with a key that the data was not encrypted with, since memories would then read as empty."""

from collections.abc import Iterable

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model

from tomori.core.errors import Refused
from tomori.core.keyfiles import write_key
from tomori.encryption import decrypt, encrypt, encrypted_fields, stored_values
from tomori.environment import SETTINGS
from tomori.installation.models import Installation

KEY_CHECK = "Tomori"


class WrongKey(Refused):
    def __init__(self) -> None:
        source = "TOMORI_ENCRYPTION_KEY" if key_is_in_environment() else settings.DATA_DIR / "encryption.key"
        super().__init__(
            f"The stored API keys and memories were encrypted with another key than {source}. Put the old key back, "
            "or run `tomori recover-key` with the backup passphrase. If both are lost, run `tomori recover-key --lost`."
        )


def key_is_in_environment() -> bool:
    return bool(SETTINGS["TOMORI_ENCRYPTION_KEY"].text())


def stored_installation() -> tuple[str, str]:
    """The key check and the locked key. Plain SQL, since this is asked of databases that are not migrated yet."""
    table = Installation._meta.db_table
    if table not in connection.introspection.table_names():
        return "", ""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT key_check, locked_key FROM {table}")
        key_check, locked_key = cursor.fetchone() or ("", "")
    return key_check, locked_key


def is_right_key(models: Iterable[type[Model]]) -> bool:
    """A database from before the key check is judged by what it holds. `models` is read only then."""
    if key_check := stored_installation()[0]:
        return decrypt(key_check) is not None
    holds_any = False
    for field in encrypted_fields(models):
        for _pk, stored in stored_values(field):
            if decrypt(stored) is not None:
                return True
            holds_any = True
    return not holds_any


def record_key() -> None:
    if not Installation.current().key_check:
        Installation.store(key_check=encrypt(KEY_CHECK))


def use_key(key: str) -> None:
    """Uses the key in this process only. `keep_key` stores it."""
    if key_is_in_environment() and key != settings.ENCRYPTION_KEY:
        raise Refused("The passphrase is right, but TOMORI_ENCRYPTION_KEY is set to another key. Unset it.")
    settings.ENCRYPTION_KEY = key


def keep_key() -> None:
    """Stores the key for later processes, even if this process got it from a variable or a passphrase."""
    write_key(settings.DATA_DIR / "encryption.key", settings.ENCRYPTION_KEY)


@transaction.atomic
def give_up_lost_key(models: Iterable[type[Model]]) -> int:
    """Empties what the present key cannot open, and returns how many values that was."""
    lost = 0
    for field in encrypted_fields(models):
        for pk in [pk for pk, stored in stored_values(field) if decrypt(stored) is None]:
            lost += field.model._base_manager.filter(pk=pk).update(**{field.name: ""})
    if stored_installation()[0]:
        Installation.objects.update(key_check=encrypt(KEY_CHECK), locked_key="")
    return lost
