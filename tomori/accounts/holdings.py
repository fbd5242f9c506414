"""What is stored about a Discord account. Each app lists its own `holdings` in its `personal_data.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from tomori.accounts.models import HostAccount
from tomori.discovery import collect


@dataclass(frozen=True)
class Holding:
    """`rows` takes an account id. `fields` are the ones that an export shows. Erasing deletes the rows, unless
    `erase` does something else with them, such as removing the name from a bill."""

    name: str
    rows: Callable[[int], QuerySet[Any]]
    fields: tuple[str, ...]
    erase: Callable[[QuerySet[Any]], object] = QuerySet.delete


def export_account(account_id: int) -> dict[str, list[dict[str, Any]]]:
    return {
        each.name: list(each.rows(account_id).values(*each.fields)) for each in collect("personal_data", "holdings")
    }


@transaction.atomic
def erase_account(account_id: int) -> None:
    # Whatever is storing something for this account finishes first, or finds it gone.
    HostAccount.objects.select_for_update(no_key=True).filter(pk=account_id).first()
    # Higher apps go first, since their rows are found through those of lower ones.
    for holding in reversed(collect("personal_data", "holdings")):
        holding.erase(holding.rows(account_id))
