import time

from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from tomori.accounts.models import HostAccount
from tomori.core.errors import NotAllowed, Refused
from tomori.teams.models import User
from tomori.teams.recovery import sign_in_without_password

PROVED_ACCOUNT = "proved_discord_account"
PROOF_SECONDS = 12 * 3600


def remember_account(account_id: int, name: str) -> HostAccount:
    return HostAccount.objects.update_or_create(pk=account_id, defaults={"name": name[:100]})[0]


def linked_account_id(user: User) -> int | None:
    return HostAccount.objects.filter(user=user).values_list("pk", flat=True).first()


@transaction.atomic
def sign_in_or_link(request: HttpRequest, account_id: int) -> None:
    """The visitor has proved that this Discord account is theirs."""
    account = HostAccount.objects.select_for_update().get(pk=account_id)
    if isinstance(request.user, User):
        _link(account, request.user)
    else:
        user = account.user or _new_user(account)
        if not user.is_active:
            raise NotAllowed(_("This user was deactivated. Ask the operator."))
        _link(account, user)
        sign_in_without_password(request, user)
    request.session[PROVED_ACCOUNT] = [account_id, time.time()]


def proved_account(request: HttpRequest) -> HostAccount | None:
    """The Discord account that this browser has lately proved to be its own.

    A password is not enough, since the operator can set anyone's.
    """
    account_id, proved_at = request.session.get(PROVED_ACCOUNT, (0, 0))
    if time.time() - proved_at > PROOF_SECONDS:
        return None
    return HostAccount.objects.filter(pk=account_id, user=request.user.pk or 0).first()


def _link(account: HostAccount, user: User) -> None:
    other = account.user if account.user != user else None
    if other and not _is_empty(other):
        raise Refused(
            _("This Discord account is linked to another user. Sign out, sign in with it, and unlink it there first.")
        )
    if linked_account_id(user) not in (None, account.pk):
        raise Refused(_("You already have a Discord account linked. Unlink it on your account page first."))
    account.user = user
    account.save(update_fields=["user"])
    if other:
        other.delete()


def _is_empty(user: User) -> bool:
    """Whether the user was made by a Discord sign-in and has nothing else.

    A deactivated user is kept, so that the account stays barred.
    """
    has_something = user.has_usable_password() or user.is_staff or user.teams.exists() or user.api_tokens.exists()
    return user.is_active and not has_something


def _new_user(account: HostAccount) -> User:
    # Named by id, so that nobody can take the name that `tomori bootstrap` is about to give a team to.
    username = f"discord-{account.pk}"
    while User.objects.filter(username=username).exists():
        username += "+"
    return User.objects.create_user(username, first_name=account.name)


def unlink(user: User) -> None:
    if not user.has_usable_password() and user.teams.exists():
        raise Refused(_("Set a password first, or you could not sign in again."))
    HostAccount.objects.filter(user=user).update(user=None)
