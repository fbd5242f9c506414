"""The backup passphrase locks a copy of the encryption key. The copy is stored, so that backups can run unattended."""

import base64
import getpass
import secrets
import sys
import unicodedata

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from django.conf import settings
from django.contrib.auth.password_validation import CommonPasswordValidator, NumericPasswordValidator
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tomori.core.errors import Refused
from tomori.installation.models import Installation

SHORTEST = 12
# Part of the backup format. 128 MB and about half a second for each guess.
SCRYPT = {"n": 2**17, "r": 8, "p": 1}


def validate_passphrase(passphrase: str) -> None:
    if len(passphrase.strip()) < SHORTEST:
        raise ValidationError(
            _("Use at least %(count)d characters, such as four unrelated words.") % {"count": SHORTEST}
        )
    for validator in (CommonPasswordValidator(), NumericPasswordValidator()):
        try:
            validator.validate(passphrase.strip())
        except ValidationError:
            raise ValidationError(_("That is too easy to guess. Try four unrelated words.")) from None


def set_passphrase(passphrase: str) -> None:
    validate_passphrase(passphrase)
    salt = secrets.token_hex(16)
    locked = _cipher(passphrase, salt).encrypt(settings.ENCRYPTION_KEY.encode()).decode()
    Installation.store(locked_key=f"{salt}:{locked}")


def has_passphrase() -> bool:
    return bool(Installation.current().locked_key)


def unlock(locked_key: str, passphrase: str) -> str:
    salt, _colon, locked = locked_key.partition(":")
    try:
        return _cipher(passphrase, salt).decrypt(locked).decode()
    except InvalidToken:
        raise Refused(
            "That is not the backup passphrase. A backup keeps the one that was set when it was made."
        ) from None


def ask_for_passphrase(prompt: str = "Backup passphrase: ") -> str:
    """The passphrase is never a command-line argument, since other users of the machine could read that."""
    return getpass.getpass(prompt) if sys.stdin.isatty() else sys.stdin.readline()


def _cipher(passphrase: str, salt: str) -> Fernet:
    # A browser and a terminal may spell an accent differently.
    typed = unicodedata.normalize("NFKC", passphrase.strip()).encode(errors="replace")
    return Fernet(base64.urlsafe_b64encode(Scrypt(salt.encode(), 32, **SCRYPT).derive(typed)))
