from datetime import timedelta

from django.utils import timezone

from tomori.database import delete_in_batches
from tomori.discord.models import Effect
from tomori.discord.outbox import forget_confidential
from tomori.sweeping import every

KEEP_SETTLED_EFFECTS = timedelta(days=30)


@every(seconds=3600)
def prune_effects() -> None:
    # Those that were cancelled, or became confidential while they were being sent.
    forget_confidential(Effect.objects.exclude(payload={}))
    old = Effect.objects.filter(settled_at__lt=timezone.now() - KEEP_SETTLED_EFFECTS).exclude(state=Effect.State.HELD)
    delete_in_batches(old)
