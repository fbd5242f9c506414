from graphs.custom_commands.models import LastUse
from tomori.accounts.holdings import Holding

holdings = [
    Holding(
        "command_cooldowns",
        lambda account_id: LastUse.objects.filter(account_id=account_id),
        ("command__server_id", "command__name", "at"),
    )
]
