from django.db.models import QuerySet

from tomori.accounts.holdings import Holding
from tomori.discord.models import Effect


def _erase(effects: QuerySet[Effect]) -> None:
    # Erasing must not be a way to keep a role that is about to be taken away.
    effects.exclude(kind=Effect.Kind.REMOVE_ROLE, settled_at=None).delete()


holdings = [
    Holding(
        "bot_actions",
        lambda account: Effect.objects.filter(account_id=account),
        ("created_at", "server_id", "kind", "state", "payload"),
        _erase,
    )
]
