"""Privacy over time. Words are used only as far as their writer allowed when writing them, and allows now."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tomori.accounts.fingerprints import fingerprint
from tomori.accounts.models import HostAccount, PastPrivacy, Privacy, Withdrawal

# Every answer stores one for each person whom it drew on, so they are kept short.
FINGERPRINT_LENGTH = 20


def privacy_fingerprint(account_id: int) -> str:
    return fingerprint("privacy", account_id)[:FINGERPRINT_LENGTH]


def past_privacy_of(account_id: int) -> QuerySet[PastPrivacy]:
    return PastPrivacy.objects.filter(fingerprint=privacy_fingerprint(account_id))


@transaction.atomic
def set_privacy(account_id: int, level: Privacy) -> None:
    account = HostAccount.objects.select_for_update(no_key=True).get_or_create(pk=account_id)[0]
    if level == account.privacy:
        return
    PastPrivacy.objects.create(fingerprint=privacy_fingerprint(account_id), level=account.privacy)
    HostAccount.objects.filter(pk=account_id).update(privacy=level)
    if level > account.privacy:
        withdraw_answers([account_id])


def hide_everything_said(account_id: int) -> None:
    """All that the account has written so far counts as written on full privacy."""
    past_privacy_of(account_id).delete()
    PastPrivacy.objects.create(fingerprint=privacy_fingerprint(account_id), level=Privacy.FULL)
    withdraw_answers([account_id])


def withdraw_answers(account_ids: Iterable[int]) -> None:
    """No model reads again what a model has written so far from these accounts' words or memories."""
    for account_id in account_ids:
        Withdrawal.objects.update_or_create(pk=privacy_fingerprint(account_id), defaults={"at": timezone.now()})


def withdrawals_since(moment: datetime, fingerprints: Collection[str] | None) -> QuerySet[Withdrawal]:
    """With `fingerprints` None, returns everybody's withdrawals."""
    later = Withdrawal.objects.filter(at__gte=moment)
    return later if fingerprints is None else later.filter(pk__in=fingerprints)


class PrivacyHistory:
    """The past levels of some accounts, read in one query."""

    def __init__(self, account_ids: Iterable[int]) -> None:
        ids = {privacy_fingerprint(account_id): account_id for account_id in set(account_ids)}
        self.past: dict[int, list[PastPrivacy]] = defaultdict(list)
        for row in PastPrivacy.objects.filter(fingerprint__in=ids).order_by("until"):
            self.past[ids[row.fingerprint]].append(row)

    def level_at(self, account: HostAccount, moment: datetime) -> Privacy:
        return Privacy(next((row.level for row in self.past[account.pk] if row.until >= moment), account.privacy))
