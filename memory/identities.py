"""Whose memories a person may manage: their account's and its members'. Never anybody else's."""

import contextlib

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from memory.models import Profile
from memory.notes import memory_is_on
from memory.profiles import profile_of
from proxy.links import LinkUnconfirmed, confirm_links
from proxy.message_kinds import name_key
from proxy.models import SystemMember
from proxy.speakers import Speaker, hosts_of, strictest_privacy
from tomori.accounts.models import Privacy
from tomori.core.errors import Refused
from tomori.discord.events import CommandUsed
from tomori.servers.models import Server

ACCOUNT = "account"


def profiles_of(account_id: int) -> QuerySet[Profile]:
    """Call `confirm_links` first."""
    return Profile.objects.filter(Q(account_id=account_id) | Q(member__system__accounts=account_id)).distinct()


def members_of(account_id: int) -> QuerySet[SystemMember]:
    """Call `confirm_links` first."""
    return SystemMember.objects.filter(system__accounts=account_id).order_by("name_key", "pk")


def owner_of(profile: Profile, account_id: int, account_name: str) -> Speaker:
    member = profile.member
    return Speaker(account_id, member.shown_name if member else account_name, member, is_proxied=bool(member))


def keeps_memories(speaker: Speaker) -> bool:
    return strictest_privacy(hosts_of([speaker])[speaker.key]) == Privacy.MINIMAL


def require_remembering(speaker: Speaker, server: Server | None = None) -> None:
    if not keeps_memories(speaker):
        raise Refused(_("Your privacy level keeps no memories. Change it with `/personal privacy`."))
    if server and not memory_is_on(server):
        raise Refused(_("AI Memory is off in this server, so nothing was saved."))


def _members_of(call: CommandUsed) -> QuerySet[SystemMember]:
    confirm_links(call.member.id)
    return members_of(call.member.id)


def suggest_identities(call: CommandUsed) -> dict[str, str]:
    identities = {ACCOUNT: _("%(name)s (your account)") % {"name": call.member.name}}
    with contextlib.suppress(LinkUnconfirmed):
        for member in _members_of(call):
            has_two_names = member.shown_name != member.name
            identities[str(member.pk)] = f"{member.shown_name} ({member.name})" if has_two_names else member.name
    typed = call.options.get("identity", "").strip().casefold()
    return {value: label for value, label in identities.items() if typed in label.casefold() or typed == value}


def chosen_speaker(call: CommandUsed) -> Speaker:
    """Autocomplete sends a member's id. A name is accepted too, if only one of the caller's members has it."""
    typed = call.options.get("identity", "").strip() or ACCOUNT
    if typed == ACCOUNT:
        return Speaker(call.member.id, call.member.name)
    key = name_key(typed) or None
    found = [
        each for each in _members_of(call) if typed == str(each.pk) or key in (each.name_key, each.display_name_key)
    ]
    if len(found) != 1:
        raise Refused(
            _(
                "Pick one of the identities that are suggested. A member is listed once they have sent a proxied "
                "message while PluralKit support is on."
            )
        )
    return Speaker(call.member.id, found[0].shown_name, found[0], is_proxied=True)


def stored_profile(speaker: Speaker) -> Profile | None:
    rows = (
        Profile.objects.filter(member=speaker.member)
        if speaker.member
        else Profile.objects.filter(account_id=speaker.account_id)
    )
    return rows.first()


def profile_to_change(speaker: Speaker) -> Profile:
    profile = profile_of(speaker)
    assert profile, "An identity is an account or a known member"
    return profile
