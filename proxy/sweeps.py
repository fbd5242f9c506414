from datetime import timedelta

from django.utils import timezone

from proxy import tasks
from proxy.models import Hold, Lookup, Repost
from proxy.waits import overdue_holds
from tomori.queueing import wake
from tomori.sweeping import every

GRACE = timedelta(seconds=1)
KEEP_ATTRIBUTIONS = timedelta(days=30)


@every(seconds=2)
def recover_waits() -> None:
    """Their tasks die with the process that held them."""
    late = timezone.now() - GRACE
    for message_id, tries in Lookup.objects.filter(due_at__lt=late).values_list("pk", "tries"):
        wake(tasks.look_up, message_id, tries)
    for message_id in overdue_holds().filter(due_at__lt=late).values_list("pk", flat=True):
        wake(tasks.end_wait, message_id)


@every(seconds=3600)
def prune_attributions() -> None:
    old = timezone.now() - KEEP_ATTRIBUTIONS
    Hold.objects.filter(written_at__lt=old).delete()
    Repost.objects.filter(created_at__lt=old).delete()
