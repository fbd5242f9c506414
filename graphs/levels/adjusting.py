"""XP that an admin changes by hand."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from graphs.document.curves import MAX_XP, Curve
from graphs.levels.models import ImportedXp, XpImport
from graphs.levels.role_updates import follow_demotion
from graphs.levels.xp import lock_xp, reach_levels, set_xp, xp_of
from graphs.runtime.live import fire
from tomori.core.errors import Refused
from tomori.discord.events import Member
from tomori.servers.models import Server


@dataclass(frozen=True)
class Adjustment:
    old_xp: int
    xp: int
    level: int


@transaction.atomic
def adjust_xp(
    server: Server,
    key: str,
    member: Member,
    change: Callable[[int], int],
    *,
    channel_id: int | None = None,
    rewards: bool = True,
    relative: bool = False,
) -> Adjustment:
    """Going up fires each level that is crossed, unless `rewards` is off. Going down takes reward roles back."""
    if member.is_bot:
        raise Refused(_("Bots have no XP."))
    settings, old = lock_xp(server), xp_of(server, member.id)
    new = max(0, min(change(old), MAX_XP))
    set_xp(server, member.id, new)
    if not relative:
        _leave_out_of_undo(server, member.id)
    level = settings.curve.level_at(new)
    if level < (old_level := settings.curve.level_at(old)):
        follow_demotion(server, key, member, level, old_level)
    elif rewards:
        events = reach_levels(settings, key, member, old, new, channel_id)
        fire(server, [(f"{key}:{event.values['level']}", event) for event in events])
    # A reward may have granted more.
    xp = xp_of(server, member.id)
    return Adjustment(old, xp, settings.curve.level_at(xp))


def _leave_out_of_undo(server: Server, account_id: int) -> None:
    """A total that was set by hand holds nothing of an earlier import that an undo could take back."""
    state = XpImport.State
    written = Q(state__in=[state.APPLIED, state.UNDOING]) | Q(state=state.APPLYING, last_account_id__gte=account_id)
    ImportedXp.objects.filter(source__in=server.xp_imports.filter(written), account_id=account_id).delete()


def xp_for_level(curve: Curve, level: int) -> int:
    if level > curve.top_level:
        raise Refused(_("The highest level here is %(level)d.") % {"level": curve.top_level})
    return curve.xp_for(level)
