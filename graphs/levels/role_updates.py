"""Brings one member's reward roles in line with their level, after a demotion or a rejoin. It sends no message."""

from dataclasses import replace

from django.db import transaction

from graphs.levels.models import LevelSettings
from graphs.levels.rewards import RoleChange, reward_roles_of
from graphs.levels.xp import xp_of
from tomori.discord import outbox
from tomori.discord.events import Member
from tomori.discord.models import OutboxItem
from tomori.discord.pending_roles import pending_role_changes
from tomori.servers.models import Server


def queue_change(
    key: str, server: Server, account_id: int, change: RoleChange, *, reason: str, lane: str = ""
) -> OutboxItem:
    store = outbox.add_role if change.give else outbox.remove_role
    options = outbox.Options(lane=lane) if lane else outbox.Options()
    return store(f"{key}:{account_id}:{change.role_id}", server, account_id, change.role_id, reason=reason, **options)


def follow_demotion(server: Server, key: str, member: Member, level: int, old_level: int) -> None:
    changes = reward_roles_of(server).changes_for(_with_changes_under_way(server, member), level, fallen_from=old_level)
    for change in changes:
        if not (change.give and member.pending):
            queue_change(key, server, member.id, change, reason=f"Tomori: now level {level}")


@transaction.atomic
def restore_roles(server_id: int, member: Member) -> None:
    """A role given during membership screening would let them skip it, so this waits until that is over."""
    restoring = LevelSettings.objects.filter(pk=server_id, restore_roles_on_rejoin=True, server__team__isnull=False)
    if member.pending or member.is_bot or not (settings := restoring.select_related("server").first()):
        return
    server = settings.server
    if level := settings.curve.level_at(xp_of(server, member.id)):
        key = f"rejoin:{server_id}:{member.joined_at.timestamp() if member.joined_at else ''}"
        for change in reward_roles_of(server).changes_for(member, level):
            queue_change(key, server, member.id, change, reason=f"Tomori: rejoined at level {level}")


def _with_changes_under_way(server: Server, member: Member) -> Member:
    held = dict.fromkeys(member.role_ids, True) | pending_role_changes(server.pk, member.id)
    return replace(member, role_ids=tuple(role_id for role_id, has in held.items() if has))
