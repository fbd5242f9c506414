"""Which accounts belong to a system. PluralKit announces no `pk;unlink`, so it is asked before a link is relied on."""

import contextlib

from django.utils.translation import gettext as _

from proxy import pluralkit
from proxy.models import System
from tomori.accounts.models import HostAccount
from tomori.core.errors import Refused


class LinkUnconfirmed(Refused):
    def __init__(self) -> None:
        super().__init__(
            _("PluralKit does not answer, so the bot cannot check that this account is still in its system. Try again.")
        )


def confirm_links(account_id: int) -> None:
    """Unlink the account from each system that it has left. Asks PluralKit, so call it outside a transaction."""
    systems = list(System.objects.filter(accounts=account_id))
    if not systems:
        return
    shared_ids = {system.pk for system in systems if system.accounts.exclude(pk=account_id).exists()}
    try:
        current = pluralkit.find_system(account_id)
        for system in systems:
            # A system that was deleted in PluralKit stays with its last account, or nobody could erase its memories.
            if system.pk != current and (system.pk in shared_ids or pluralkit.find_system(account_id, system.pk)):
                system.accounts.remove(account_id)
    except pluralkit.Unavailable as error:
        # A system's only known account keeps its access, so that an outage does not stop an export or an erasure.
        if shared_ids:
            raise LinkUnconfirmed from error


def check_systems_of(account_id: int) -> None:
    """Any of a system's accounts can unlink any other."""
    for host_id in set(HostAccount.objects.filter(systems__accounts=account_id).values_list("pk", flat=True)):
        with contextlib.suppress(LinkUnconfirmed):
            confirm_links(host_id)
