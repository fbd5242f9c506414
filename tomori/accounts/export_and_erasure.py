"""What is stored about a Discord account. Each app lists its own `data_sets` in its `personal_data.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from tomori.accounts.models import HostAccount
from tomori.accounts.privacy import hide_everything_said
from tomori.core.offers import collect


@dataclass(frozen=True)
class PersonalData:
    """`rows` takes an account id. `fields` are the ones that an export shows. Erasing deletes the rows, unless
    `erase` does something else with them, such as removing the name from a bill."""

    name: str
    rows: Callable[[int], QuerySet[Any]]
    fields: tuple[str, ...]
    erase: Callable[[QuerySet[Any]], object] = QuerySet.delete


def _check_ownership(account_id: int) -> None:
    """An app's `ownership_checks` make sure that what it lists is still this account's, or raise `Refused`."""
    for check in collect("personal_data", "ownership_checks"):
        check(account_id)


def export_account(account_id: int) -> dict[str, list[dict[str, Any]]]:
    _check_ownership(account_id)
    return {
        each.name: list(each.rows(account_id).values(*each.fields)) for each in collect("personal_data", "data_sets")
    }


def erase_account(account_id: int) -> None:
    _check_ownership(account_id)
    with transaction.atomic():
        # A transaction that is storing data for this account either finishes first, or finds the account deleted.
        HostAccount.objects.select_for_update(no_key=True).filter(pk=account_id).first()
        # Higher apps go first, since their rows are found through those of lower ones.
        for data_set in reversed(collect("personal_data", "data_sets")):
            data_set.erase(data_set.rows(account_id))
        hide_everything_said(account_id)
