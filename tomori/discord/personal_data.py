from django.db.models import QuerySet

from tomori.accounts.export_and_erasure import PersonalData
from tomori.discord.models import OutboxItem


def _erase(effects: QuerySet[OutboxItem]) -> None:
    # Erasing must not be a way to keep a role that is about to be taken away.
    effects.exclude(kind=OutboxItem.Kind.REMOVE_ROLE, settled_at=None).delete()


data_sets = [
    PersonalData(
        "bot_actions",
        lambda account: OutboxItem.objects.filter(account_id=account),
        ("created_at", "server_id", "kind", "state", "payload"),
        _erase,
    )
]
