"""One-time links. The secret comes after the #, which a browser never sends, so no proxy logs it."""

import secrets
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from tomori.core.addresses import link_to
from tomori.core.errors import Refused
from tomori.teams.models import OneTimeLink, Team, User
from tomori.teams.tokens import hash_secret

Purpose = OneTimeLink.Purpose

LIFETIMES = {
    Purpose.OPERATOR: timedelta(days=1),
    Purpose.SIGN_IN: timedelta(hours=1),
    Purpose.INVITATION: timedelta(days=7),
    Purpose.DISCORD: timedelta(minutes=15),
}


class LinkGone(Refused):
    status = 410

    def __init__(self) -> None:
        super().__init__(_("This link has expired or was already used. Get a new one the way you got this one."))


def make_link(purpose: Purpose, **subject: Any) -> str:
    secret = secrets.token_urlsafe(32)
    OneTimeLink.objects.create(
        purpose=purpose, secret_hash=hash_secret(secret), expires_at=timezone.now() + LIFETIMES[purpose], **subject
    )
    return f"{link_to(f'{purpose}_link')}#{secret}"


def has_operator() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def operator_link() -> str | None:
    """A link that creates the operator, while there is none. It replaces any printed before."""
    OneTimeLink.objects.filter(purpose=Purpose.OPERATOR).delete()
    return None if has_operator() else make_link(Purpose.OPERATOR)


def sign_in_link(user: User) -> str:
    return make_link(Purpose.SIGN_IN, user=user)


def invitation_link(team: Team) -> str:
    return make_link(Purpose.INVITATION, team=team)


def usable_links() -> QuerySet[OneTimeLink]:
    return OneTimeLink.objects.filter(used_at=None, expires_at__gt=timezone.now())


def use_up(link: OneTimeLink) -> None:
    if not usable_links().filter(pk=link.pk).update(used_at=timezone.now()):
        raise LinkGone
