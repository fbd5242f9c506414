from datetime import timedelta

from django.utils import timezone

from proxy import tasks
from proxy.models import Hold, Lookup, Repost
from proxy.waits import overdue_holds
from tomori.core import leases
from tomori.core.database import delete_in_batches
from tomori.core.offers import collect
from tomori.core.queueing import wake
from tomori.core.scheduler import every

GRACE = timedelta(seconds=1)
KEEP_ATTRIBUTIONS = timedelta(days=30)


@every(seconds=2, if_any=[Lookup.objects.all(), Hold.objects.filter(state=Hold.State.WAITING)])
def recover_waits() -> None:
    """Queues overdue waits and lookups again, since their tasks are lost when a process dies."""
    late = timezone.now() - GRACE
    for message_id, attempts in (
        Lookup.objects.filter(due_at__lt=late).exclude(leases.unexpired()).values_list("pk", "attempts")
    ):
        wake(tasks.look_up, message_id, attempts)
    for message_id in overdue_holds().filter(due_at__lt=late).values_list("pk", flat=True):
        wake(tasks.end_wait, message_id)


@every(seconds=3600)
def prune_attributions() -> None:
    old = timezone.now() - KEEP_ATTRIBUTIONS
    delete_in_batches(Hold.objects.filter(written_at__lt=old))
    reposts = Repost.objects.filter(created_at__lt=old)
    # Without its row, a repost has no known speaker and may not be read.
    for needed_ids in collect("jobs", "needed_reposts"):
        reposts = reposts.exclude(pk__in=needed_ids())
    delete_in_batches(reposts)
