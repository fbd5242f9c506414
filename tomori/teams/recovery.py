"""Getting back in after forgetting a password."""

import time

from django.contrib.auth import login
from django.http import HttpRequest

from tomori.teams.models import FailedSignIn, User

SIGNED_IN_WITHOUT_PASSWORD_AT = "signed_in_without_password_at"
RESET_SECONDS = 3600


def sign_in_without_password(request: HttpRequest, user: User) -> None:
    """For someone who has proved who they are by a one-time link or through Discord."""
    login(request, user)
    request.session[SIGNED_IN_WITHOUT_PASSWORD_AT] = time.time()
    unlock(user)


def may_reset_password(request: HttpRequest) -> bool:
    """Only for a while, so that a browser left signed in does not give the account away."""
    return bool(time.time() - request.session.get(SIGNED_IN_WITHOUT_PASSWORD_AT, 0) < RESET_SECONDS)


def note_new_password(request: HttpRequest, user: User) -> None:
    request.session.pop(SIGNED_IN_WITHOUT_PASSWORD_AT, None)
    unlock(user)


def unlock(user: User) -> None:
    FailedSignIn.objects.filter(username=user.username.lower()).delete()
