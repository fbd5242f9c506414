"""Changes to a member's roles that we have decided on, and that Discord's events may not show yet."""

from datetime import timedelta

from django.db.models import Q, Subquery
from django.utils import timezone

from tomori.discord.models import OutboxItem
from tomori.servers.models import ServerMember

# For this long after Discord accepted one of our changes, the mirrored member may not show it.
MIRROR_LAG = timedelta(seconds=30)


def pending_role_changes(server_id: int, account_id: int) -> dict[int, bool]:
    """For each role, whether the member will hold it. An event from Discord after a change overrides that change."""
    mirrored_at = ServerMember.objects.filter(server=server_id, account_id=account_id).values("mirrored_at")
    just_sent = Q(
        state=OutboxItem.State.SENT, settled_at__gte=timezone.now() - MIRROR_LAG, settled_at__gt=Subquery(mirrored_at)
    )
    changes = OutboxItem.objects.filter(
        Q(settled_at=None) | just_sent,
        server=server_id,
        account_id=account_id,
        kind__in=[OutboxItem.Kind.ADD_ROLE, OutboxItem.Kind.REMOVE_ROLE],
    )
    in_order = changes.order_by("pk").values_list("kind", "payload")
    return {int(payload["role"]): kind == OutboxItem.Kind.ADD_ROLE for kind, payload in in_order if payload}
