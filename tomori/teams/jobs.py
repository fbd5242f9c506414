from django.utils import timezone

from tomori.core.scheduler import every
from tomori.teams.forms import THROTTLE_WINDOW
from tomori.teams.models import FailedSignIn, OneTimeLink


@every(seconds=3600)
def prune_links_and_failures() -> None:
    OneTimeLink.objects.filter(expires_at__lt=timezone.now()).delete()
    FailedSignIn.objects.filter(at__lt=timezone.now() - THROTTLE_WINDOW).delete()
