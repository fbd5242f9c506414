from collections.abc import Callable

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from graphs.document.curves import MAX_LEVEL, MAX_XP
from graphs.levels import leaderboard_command, public_page_command
from graphs.levels.adjusting import adjust_xp, xp_for_level
from graphs.levels.member_rewards import commands as reward_commands
from graphs.levels.models import PaidEvent
from graphs.levels.rank_card import commands as rank_commands
from graphs.levels.xp import settings_of
from tomori.core.errors import Refused
from tomori.core.text import Label, grouped
from tomori.discord.events import CommandUsed, Member
from tomori.discord.markdown import escape_name
from tomori.discord.slash import Option, OptionType, Reply, command_group, slash_command
from tomori.servers.models import Server
from tomori.servers.permissions import Permission

# Importing them registers their commands.
__all__ = ["leaderboard_command", "public_page_command", "rank_commands", "reward_commands"]


WHOSE = Option("member", gettext_lazy("Whose XP to change"), OptionType.USER, required=True)
FOR_ADMINS = {"needs": Permission.MANAGE_GUILD, "private": True}

command_group("xp", gettext_lazy("Change a member's XP"))


def _number(name: str, description: Label, low: int, high: int, *, required: bool = False) -> Option:
    limits = {"min_value": low, "max_value": high}
    return Option(name, description, OptionType.INTEGER, required=required, limits=limits)


def _server(call: CommandUsed) -> Server:
    return Server.objects.get(pk=call.server_id or 0)


@slash_command(
    "xp give",
    gettext_lazy("Give a member XP, or take some away"),
    options=[WHOSE, _number("amount", gettext_lazy("How much. Below 0 takes XP away"), -MAX_XP, MAX_XP, required=True)],
    **FOR_ADMINS,
)
def give(call: CommandUsed) -> Reply:
    return _adjust(call, lambda xp: xp + int(call.options["amount"]), relative=True)


@slash_command(
    "xp set",
    gettext_lazy("Set a member's XP or level"),
    options=[
        WHOSE,
        _number("amount", gettext_lazy("Their new XP"), 0, MAX_XP),
        _number("level", gettext_lazy("Their new level"), 0, MAX_LEVEL),
    ],
    **FOR_ADMINS,
)
def set_(call: CommandUsed) -> Reply:
    amount, level = call.options.get("amount"), call.options.get("level")
    if (amount is None) == (level is None):
        raise Refused(gettext("Give either an amount of XP or a level."))
    new = amount or 0 if level is None else xp_for_level(settings_of(_server(call)).curve, max(0, level))
    return _adjust(call, lambda _xp: new)


@slash_command("xp reset", gettext_lazy("Take all of a member's XP away"), options=[WHOSE], **FOR_ADMINS)
def reset(call: CommandUsed) -> Reply:
    return _adjust(call, lambda _xp: 0)


@transaction.atomic
def _adjust(call: CommandUsed, change: Callable[[int], int], *, relative: bool = False) -> Reply:
    if not PaidEvent.objects.get_or_create(pk=call.id, defaults={"at": timezone.now()})[1]:
        raise Refused(gettext("That was already done."))
    member: Member = call.options["member"]
    done = adjust_xp(_server(call), f"xp:{call.id}", member, change, channel_id=call.channel_id, relative=relative)
    figures = {
        "name": escape_name(member.name),
        "xp": grouped(done.xp),
        "old": grouped(done.old_xp),
        "level": done.level,
    }
    return Reply(gettext("%(name)s went from %(old)s to %(xp)s XP, and is level %(level)d.") % figures)
