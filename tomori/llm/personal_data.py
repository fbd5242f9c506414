from tomori.accounts.export_and_erasure import PersonalData
from tomori.llm.models import Usage

data_sets = [
    PersonalData(
        "model_calls",
        lambda account_id: Usage.objects.filter(account_id=account_id),
        ("at", "server_id", "feature", "model", "payer", "input_tokens", "output_tokens"),
        # The rows are kept, since the team is still charged for these calls.
        erase=lambda rows: rows.update(account_id=None),
    )
]
