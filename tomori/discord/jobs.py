from datetime import timedelta

from django.utils import timezone

from tomori.core.database import delete_in_batches
from tomori.core.scheduler import every
from tomori.discord.models import OutboxItem
from tomori.discord.outbox import forget_confidential

KEEP_SETTLED_EFFECTS = timedelta(days=30)


@every(seconds=3600)
def prune_effects() -> None:
    # Those that were cancelled, or became confidential while they were being sent.
    forget_confidential(OutboxItem.objects.exclude(payload={}))
    old = OutboxItem.objects.filter(settled_at__lt=timezone.now() - KEEP_SETTLED_EFFECTS).exclude(
        state=OutboxItem.State.HELD
    )
    delete_in_batches(old)
