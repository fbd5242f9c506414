from datetime import timedelta

from django.utils import timezone

from tomori.core.scheduler import every
from tomori.saving.models import SavedValue, Submission


@every(seconds=3600)
def prune_saves() -> None:
    Submission.objects.filter(created_at__lt=timezone.now() - timedelta(days=1)).delete()
    SavedValue.objects.filter(saved_at__lt=timezone.now() - timedelta(days=30)).delete()
