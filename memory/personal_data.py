from django.db.models import Q

from memory.identities import profiles_of
from memory.models import Memory, ServerNote
from tomori.accounts.export_and_erasure import PersonalData

data_sets = [
    PersonalData("profiles", profiles_of, ("id", "member_id", "nickname", "pronouns", "appearance", "last_heard_at")),
    PersonalData(
        "memories",
        lambda account: Memory.objects.filter(profile__in=profiles_of(account)),
        ("profile_id", "text", "is_global", "persona__name", "extent", "server_id", "channel_id", "created_at"),
    ),
    PersonalData(
        "server_notes",
        lambda account: ServerNote.objects.filter(
            Q(account_id=account) | Q(member__in=profiles_of(account).values("member"))
        ),
        ("server_id", "channel_id", "text", "written_at"),
    ),
]
