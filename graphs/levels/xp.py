"""Every change to XP takes its server's lock first, so that none is lost and each level fires once."""

from django.db import transaction

from graphs.document.curves import MAX_XP
from graphs.language.events import Event, level_ups
from graphs.levels import bulk
from graphs.levels.activity import record_activity
from graphs.levels.announcing import announce_level
from graphs.levels.models import LevelSettings, MemberXp
from graphs.levels.ranks import move_between_bands
from tomori.discord.events import Member
from tomori.servers.configuration import Configuration, lock_server
from tomori.servers.models import Server
from tomori.servers.revisions import replace_revision


def settings_of(server: Server) -> LevelSettings:
    """The defaults, unsaved, for a server that has never changed them."""
    settings = LevelSettings.objects.filter(server=server).first() or LevelSettings()
    settings.server = server
    return settings


def lock_xp(server: Server) -> LevelSettings:
    """Takes the server's lock, and returns its settings for the caller to change."""
    lock_server(server.pk)
    return settings_of(server)


def xp_of(server: Server, account_id: int) -> int:
    rows = bulk.select("xp", "levels_memberxp WHERE account_id = %s AND server_id = %s", account_id, server.pk)
    return rows[0][0] if rows else 0


def reach_levels(
    settings: LevelSettings, key: str, member: Member, old_xp: int, new_xp: int, channel_id: int | None
) -> list[Event]:
    """The level-ups for the caller to fire. Only the last is announced."""
    events = level_ups(settings.curve, member, old_xp, new_xp, channel_id, cause=key)
    if events:
        announce_level(settings, key, events[-1], new_xp)
    return events


@transaction.atomic(savepoint=False)
def add_xp(server: Server, key: str, member: Member, amount: int, *, channel_id: int | None = None) -> list[Event]:
    """XP that a member has earned. Returns the level-ups, for the caller to fire."""
    configuration, old = lock_server(server.pk), xp_of(server, member.id)
    _write_xp(configuration, member.id, old, new := min(old + amount, MAX_XP))
    events = reach_levels(configuration.get(settings_of), key, member, old, new, channel_id)
    record_activity(server.pk, [(member.id, new - old, len(events))])
    return events


@transaction.atomic(savepoint=False)
def set_xp(server: Server, account_id: int, xp: int) -> None:
    """Fires nothing."""
    _write_xp(lock_server(server.pk), account_id, xp_of(server, account_id), xp)


def _write_xp(configuration: Configuration, account_id: int, old: int, new: int) -> None:
    server = configuration.server
    if not server.xp.filter(account_id=account_id).update(xp=new):
        MemberXp.objects.create(server=server, account_id=account_id, xp=new)
    move_between_bands(configuration, [(old, new)])


def end_cooldown(server: Server, account_id: int) -> None:
    server.xp.filter(account_id=account_id).update(earned_ms=0)
    # The bot remembers cooldowns for as long as the revision lasts.
    replace_revision([server.pk])
