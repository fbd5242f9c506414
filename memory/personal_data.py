from django.db.models import Q, QuerySet

from memory.models import Memory, Profile, ServerNote
from tomori.accounts.export_and_erasure import PersonalData


def _profiles(account_id: int) -> QuerySet[Profile]:
    return Profile.objects.filter(Q(account_id=account_id) | Q(member__system__accounts=account_id)).distinct()


data_sets = [
    PersonalData("profiles", _profiles, ("id", "member_id", "nickname", "pronouns", "appearance", "last_heard_at")),
    PersonalData(
        "memories",
        lambda account: Memory.objects.filter(profile__in=_profiles(account)),
        ("profile_id", "text", "is_global", "persona__name", "extent", "server_id", "channel_id", "created_at"),
    ),
    PersonalData(
        "server_notes",
        lambda account: ServerNote.objects.filter(
            Q(account_id=account) | Q(member__in=_profiles(account).values("member"))
        ),
        ("server_id", "channel_id", "text", "written_at"),
    ),
]
