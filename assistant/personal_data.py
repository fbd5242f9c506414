from assistant.models import StepSubject
from assistant.subjects import erase_subjects
from tomori.accounts.export_and_erasure import PersonalData

data_sets = [
    PersonalData(
        "read_by_the_assistant",
        lambda account_id: StepSubject.objects.filter(account_id=account_id),
        ("step__name", "question__created_at"),
        erase=erase_subjects,
    )
]
