from django.db.models import QuerySet

from tomori.accounts.export_and_erasure import PersonalData
from tomori.accounts.models import HostAccount, Privacy
from tomori.accounts.privacy import past_privacy_of
from tomori.teams.models import OneTimeLink


def _erase(accounts: QuerySet[HostAccount]) -> None:
    for account in accounts.select_related("user"):
        user = account.user
        is_only_sign_in = user is not None and not user.has_usable_password()
        # A team must not lose its owner.
        stays_linked = user is not None and is_only_sign_in and (user.is_staff or user.teams.exists())
        # Erasing never makes anyone less private.
        emptied = HostAccount(
            pk=account.pk,
            user=user if stays_linked else None,
            privacy=account.privacy,
            accepts_reward_dms=account.accepts_reward_dms,
            on_public_leaderboards=account.on_public_leaderboards,
        )
        OneTimeLink.objects.filter(account=account).delete()
        if account.privacy == Privacy.MINIMAL:
            # An account that is kept also keeps its link to a shared system, so that its privacy level protects the
            # members.
            account.delete()
        has_opted_out = not (emptied.accepts_reward_dms and emptied.on_public_leaderboards)
        if stays_linked or emptied.privacy != Privacy.MINIMAL or has_opted_out:
            emptied.save()
        if user and is_only_sign_in and not stays_linked and user.username.startswith(f"discord-{emptied.pk}"):
            user.delete()


FIELDS = (
    "id",
    "name",
    "user__username",
    "uses_pluralkit",
    "privacy",
    "shares_memories",
    "accepts_reward_dms",
    "on_public_leaderboards",
)

data_sets = [
    PersonalData("account", lambda account: HostAccount.objects.filter(pk=account), (*FIELDS, "key_origin"), _erase),
    PersonalData("past_privacy_levels", past_privacy_of, ("level", "until")),
]
