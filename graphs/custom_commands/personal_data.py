from graphs.custom_commands.models import LastUse
from tomori.accounts.export_and_erasure import PersonalData

data_sets = [
    PersonalData(
        "command_cooldowns",
        lambda account_id: LastUse.objects.filter(account_id=account_id),
        ("command__server_id", "command__name", "at"),
    )
]
