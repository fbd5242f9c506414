from django.conf import settings
from django.utils.crypto import salted_hmac


def fingerprint(purpose: str, value: object) -> str:
    """Recognises a value when it comes again, without storing it. Keyed, because ids are easy to guess."""
    return salted_hmac(purpose, str(value), secret=settings.ENCRYPTION_KEY, algorithm="sha256").hexdigest()
