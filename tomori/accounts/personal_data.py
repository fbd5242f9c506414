from django.db.models import QuerySet

from tomori.accounts.holdings import Holding
from tomori.accounts.models import HostAccount


def _erase(accounts: QuerySet[HostAccount]) -> None:
    for account in accounts.select_related("user"):
        account_id, user = account.pk, account.user
        account.delete()
        if user is None or user.has_usable_password():
            continue
        if user.is_staff or user.teams.exists():
            # Discord is their only way to sign in, and a team must not lose its owner.
            HostAccount.objects.create(pk=account_id, user=user)
        elif user.username.startswith(f"discord-{account_id}"):
            user.delete()


FIELDS = ("id", "name", "user__username", "uses_pluralkit", "privacy", "shares_memories", "accepts_reward_dms")

holdings = [Holding("account", lambda account: HostAccount.objects.filter(pk=account), (*FIELDS, "key_origin"), _erase)]
