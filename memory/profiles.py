"""Profiles, and what is imported from PluralKit when a member is first heard."""

from datetime import datetime

from django.utils import timezone

from memory.models import ImportMarker, Memory, Profile
from memory.notes import memory_is_on
from memory.reach import Extent
from proxy.message_kinds import name_key
from proxy.pluralkit import PublicMember
from proxy.speakers import Speaker
from tomori.accounts.fingerprints import fingerprint
from tomori.accounts.models import Privacy
from tomori.servers.models import Server


def profile_of(speaker: Speaker) -> Profile | None:
    """A member who was deleted in PluralKit has no profile, and must not use the host account's."""
    if speaker.member:
        return Profile.objects.get_or_create(member=speaker.member)[0]
    return None if speaker.is_proxied else Profile.objects.get_or_create(account_id=speaker.account_id)[0]


def note_heard(profile: Profile) -> datetime | None:
    """Records that the person spoke now. Returns when they last spoke before this."""
    Profile.objects.filter(pk=profile.pk).update(last_heard_at=timezone.now())
    return profile.last_heard_at


def change_profile(profile: Profile, **changes: str) -> None:
    if "nickname" in changes:
        changes["nickname_key"] = name_key(changes["nickname"])
    Profile.objects.filter(pk=profile.pk).update(**changes)
    profile.refresh_from_db()


def import_once(profile: Profile, public: PublicMember, server: Server, privacy: Privacy) -> None:
    """Call before `note_heard`. The description is imported with the first message for which memories may be saved."""
    if profile.last_heard_at is None and not profile.pronouns:
        change_profile(profile, pronouns=public.pronouns)
    if privacy != Privacy.MINIMAL or not memory_is_on(server):
        return
    is_first = ImportMarker.objects.get_or_create(pk=fingerprint("imported", public.uuid))[1]
    if is_first and public.description.strip():
        Memory.objects.create(
            profile=profile, text=public.description.strip(), team_id=server.team_id, extent=Extent.ANYWHERE
        )
