from django.utils import timezone

from tomori.core.scheduler import every
from tomori.llm.models import Usage


@every(seconds=60)
def fail_abandoned_calls() -> None:
    """Marks calls whose process died as failed. They keep the tokens that had been counted by then."""
    Usage.objects.filter(deadline__lt=timezone.now()).update(failed=True, deadline=None)
