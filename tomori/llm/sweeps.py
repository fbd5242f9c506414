from django.utils import timezone

from tomori.llm.models import Usage
from tomori.sweeping import every


@every(seconds=60)
def fail_abandoned_calls() -> None:
    """Their process died. They keep the tokens that had been counted by then."""
    Usage.objects.filter(deadline__lt=timezone.now()).update(failed=True, deadline=None)
