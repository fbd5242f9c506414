"""Every change to XP takes its server's lock first, so that none is lost and each level fires once."""

from django.db import transaction

from graphs.events import Event
from graphs.levels.curves import MAX_XP, level_at
from graphs.levels.models import LevelSettings, MemberXp
from tomori.discord.events import Member
from tomori.servers.models import Server

LEVEL_UP = "level_up"


def settings_of(server: Server) -> LevelSettings:
    return LevelSettings.objects.get_or_create(server=server)[0]


def lock_xp(server: Server) -> LevelSettings:
    return LevelSettings.objects.select_for_update().get_or_create(server=server)[0]


def xp_of(server: Server, account_id: int) -> int:
    return server.xp.filter(account_id=account_id).values_list("xp", flat=True).first() or 0


def level_ups(member: Member, old_xp: int, new_xp: int, channel_id: int | None) -> list[Event]:
    """A jump over several levels reaches each once, in order."""
    levels = range(level_at(old_xp) + 1, level_at(new_xp) + 1)
    return [Event(LEVEL_UP, member, {"level": level}, channel_id) for level in levels]


@transaction.atomic(savepoint=False)
def add_xp(server: Server, member: Member, amount: int, *, channel_id: int | None = None) -> list[Event]:
    """Returns the level-ups, for the caller to fire."""
    lock_xp(server)
    old = xp_of(server, member.id)
    set_xp(server, member.id, new := max(0, min(old + amount, MAX_XP)))
    return level_ups(member, old, new, channel_id)


@transaction.atomic(savepoint=False)
def set_xp(server: Server, account_id: int, xp: int) -> None:
    """Fires nothing."""
    lock_xp(server)
    MemberXp.objects.update_or_create(server=server, account_id=account_id, defaults={"xp": xp})
