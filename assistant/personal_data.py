from assistant.models import StepSubject
from assistant.subjects import erase_subjects
from tomori.accounts.holdings import Holding

holdings = [
    Holding(
        "read_by_the_assistant",
        lambda account_id: StepSubject.objects.filter(account_id=account_id),
        ("step__name", "question__created_at"),
        erase=erase_subjects,
    )
]
