from proxy.models import Hold, Repost, System, SystemMember
from tomori.accounts.holdings import Holding

# A system goes as a whole, whichever of its accounts asks.
holdings = [
    Holding(
        "plural_systems", lambda account: System.objects.filter(accounts=account), ("id", "name", "tag", "description")
    ),
    Holding(
        "system_members",
        lambda account: SystemMember.objects.filter(system__accounts=account),
        ("id", "system_id", "name", "display_name"),
    ),
    Holding(
        "proxied_messages",
        lambda account: Repost.objects.filter(account=account),
        ("id", "channel_id", "member_id", "created_at"),
    ),
    Holding("held_messages", lambda account: Hold.objects.filter(account=account), ("id", "channel_id", "state")),
]
