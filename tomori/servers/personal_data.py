from tomori.accounts.export_and_erasure import PersonalData
from tomori.servers.models import ServerMember

data_sets = [
    PersonalData(
        "server_memberships",
        lambda account: ServerMember.objects.filter(account_id=account),
        ("server_id", "server__name", "username", "name", "role_ids", "joined_at", "boosting_since"),
        # This mirrors Discord's member list, which would send the row again. It is deleted when they leave the server.
        erase=lambda memberships: None,
    )
]
