import hashlib
import secrets
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from tomori.teams.models import ApiToken, User


def hash_secret(secret: str) -> str:
    # The secrets are long and random, so a fast hash is enough.
    return hashlib.sha256(secret.encode()).hexdigest()


def create_token(user: User, *, name: str) -> str:
    """Return the token itself, which is not stored and cannot be shown again."""
    secret = f"tomori_{secrets.token_hex(24)}"
    ApiToken.objects.create(user=user, name=name, secret_hash=hash_secret(secret))
    return secret


class ApiTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Any]:
        token = (
            ApiToken.objects.select_related("user").filter(secret_hash=hash_secret(key), user__is_active=True).first()
        )
        if token is None:
            raise AuthenticationFailed(_("This API token is unknown or was revoked."))
        return token.user, token
