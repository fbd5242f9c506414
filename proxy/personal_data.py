from django.db.models import QuerySet

from proxy.links import confirm_links
from proxy.models import Hold, Repost, System, SystemMember
from tomori.accounts.export_and_erasure import PersonalData


def _erase_systems(systems: QuerySet[System]) -> None:
    """A shared system keeps its id and its accounts, so that their privacy levels still protect its members."""
    for system in systems:
        if system.accounts.count() > 1:
            System(pk=system.pk).save()
        else:
            system.delete()


ownership_checks = [confirm_links]

# The whole system is erased, whichever of its accounts asks.
data_sets = [
    PersonalData(
        "plural_systems",
        lambda account: System.objects.filter(accounts=account),
        ("id", "name", "tag", "description"),
        _erase_systems,
    ),
    PersonalData(
        "system_members",
        lambda account: SystemMember.objects.filter(system__accounts=account),
        ("id", "system_id", "name", "display_name"),
    ),
    PersonalData(
        "proxied_messages",
        lambda account: Repost.objects.filter(account=account),
        ("id", "channel_id", "member_id", "created_at"),
    ),
    PersonalData("held_messages", lambda account: Hold.objects.filter(account=account), ("id", "channel_id", "state")),
]
