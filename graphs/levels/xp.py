"""Every change to XP takes its server's lock first, so that none is lost and each level fires once."""

from django.db import transaction
from django.db.models.functions import Least

from graphs.language.events import Event, level_ups
from graphs.levels.announcing import announce_level
from graphs.levels.balances import read_balances, write_balances
from graphs.levels.models import LevelSettings, MemberXp
from graphs.levels.ranks import updating_bands
from tomori.core import bulk
from tomori.discord.events import Member
from tomori.servers.configuration import lock_server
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
    configuration, balances = lock_server(server.pk), read_balances({server.pk: [member.id]})
    balance = balances[server.pk][member.id]
    balance.add(amount)
    settings = configuration.get(settings_of)
    events = reach_levels(settings, key, member, balance.xp - balance.gained, balance.xp, channel_id)
    balance.level_ups = len(events)
    write_balances({server.pk: configuration}, balances)
    return events


@transaction.atomic(savepoint=False)
def set_xp(server: Server, account_id: int, xp: int) -> None:
    """Fires nothing. Nobody keeps more XP for the week or the month than they have in all."""
    lowered = {"week_xp": Least("week_xp", xp), "month_xp": Least("month_xp", xp)}
    with updating_bands((lock_server(server.pk), [account_id])):
        if not server.xp.filter(account_id=account_id).update(xp=xp, **lowered):
            MemberXp.objects.create(server=server, account_id=account_id, xp=xp)


def end_cooldown(server: Server, account_id: int) -> None:
    server.xp.filter(account_id=account_id).update(earned_ms=0)
    # The bot remembers cooldowns for as long as the revision lasts.
    replace_revision([server.pk])
