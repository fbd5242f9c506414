from tomori.accounts.holdings import Holding
from tomori.llm.models import Usage

holdings = [
    Holding(
        "model_calls",
        lambda account_id: Usage.objects.filter(account_id=account_id),
        ("at", "server_id", "feature", "model", "payer", "input_tokens", "output_tokens"),
        # The team still owes for them.
        erase=lambda rows: rows.update(account_id=None),
    )
]
