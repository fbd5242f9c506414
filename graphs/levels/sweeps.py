from datetime import timedelta

from django.utils import timezone

from graphs.levels.models import PaidEvent
from tomori.sweeping import every

# Discord replays events only while a session can be resumed, which is a matter of minutes.
MARKS_KEPT = timedelta(hours=6)


@every(seconds=600)
def prune_marks() -> None:
    PaidEvent.objects.filter(at__lt=timezone.now() - MARKS_KEPT).delete()
