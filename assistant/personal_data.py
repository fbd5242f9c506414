from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from assistant.models import Step, StepSubject
from tomori.accounts.holdings import Holding


def _erase_results(subjects: QuerySet[Any]) -> None:
    steps = Step.objects.filter(pk__in=subjects.values("step_id"))
    steps.update(result=_("Erased at the request of someone that it told of."), arguments="{}")
    subjects.delete()


holdings = [
    Holding(
        "read_by_the_assistant",
        lambda account_id: StepSubject.objects.filter(account_id=account_id),
        ("step__name", "step__at"),
        erase=_erase_results,
    )
]
