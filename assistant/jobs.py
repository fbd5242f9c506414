from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.models import Run
from assistant.runs import fail
from assistant.tasks import answer_question
from tomori.core import leases
from tomori.core.queueing import wake
from tomori.core.scheduler import every

# A queue in memory dies with its process, and Redis may lose a task when it restarts.
WAKE_AGAIN_AFTER = timedelta(seconds=5)


@every(seconds=3, if_any=[Run.objects.filter(active=True)])
def recover_runs() -> None:
    now = timezone.now()
    for run in Run.objects.filter(active=True).exclude(leases.unexpired()).defer("screen"):
        if run.lease_until:
            fail(run, _("The worker stopped in the middle of this answer. Your question is kept: ask again."))
        elif now - run.created_at > timedelta(seconds=settings.RUN_SECONDS):
            fail(run, _("No worker took this question in time. Ask the operator whether the workers are running."))
        elif now - run.created_at > WAKE_AGAIN_AFTER:
            wake(answer_question, run.pk)
