"""Why a member's next message in a channel would, or would not, earn XP."""

import math
from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from graphs.levels.models import LevelSettings
from graphs.levels.rules import multiplied, rules_in
from graphs.levels.xp import settings_of
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Channel, ServerMember
from tomori.servers.permissions import VOICE_CHANNELS, Permission
from tomori.servers.snapshot import Snapshot, snapshot_of


@dataclass(frozen=True)
class Verdict:
    earns: bool
    reasons: list[str]


def explain_earning(member: ServerMember, channel: Channel) -> Verdict:
    settings, snapshot = settings_of(member.server), snapshot_of(member.server)
    rules, now = rules_in(configuration_of(member.server_id)), timezone.now()
    factors = {_("The whole server"): settings.multiplier, _("A scheduled multiplier"): rules.scheduled_multiplier(now)}
    for role in rules.deciding_roles(member.role_ids):
        factors[snapshot.role_name(role)] = rules.roles[role]
    if place := rules.deciding_channel(channel.pk):
        factors[snapshot.channel_name(place)] = rules.channels[place]
    denials = _denials(settings, snapshot, member, channel)
    denials += [_("%(name)s is set to “No XP”.") % {"name": name} for name, factor in factors.items() if not factor]
    if denials:
        return Verdict(False, denials)
    if not (multiplier := rules.multiplier(member.role_ids, channel.pk, now)):
        return Verdict(False, [_("Their multipliers add up to 0.")])
    amounts = {"least": multiplied(settings.xp_min, multiplier), "most": multiplied(settings.xp_max, multiplier)}
    reasons = [_("A message there earns %(least)d to %(most)d XP.") % amounts]
    reasons += [
        _("%(name)s multiplies it by %(factor)s.") % {"name": name, "factor": f"{factor:g}"}
        for name, factor in factors.items()
        if factor != 1
    ]
    if not math.isclose(math.prod(factors.values()), multiplier):
        reasons.append(_("By this server's rules, they combine to %(factor)s.") % {"factor": f"{multiplier:g}"})
    if channel.type in VOICE_CHANNELS:
        reasons += _about_voice(settings, multiplier)
    return Verdict(True, reasons)


def _about_voice(settings: LevelSettings, multiplier: float) -> list[str]:
    if not settings.voice_enabled:
        return [_("Time in voice earns no XP on this server.")]
    exceptions = [
        (settings.voice_when_alone, _("Not while they are alone, or only with bots.")),
        (settings.voice_when_muted, _("Not while they are muted, or in a stage's audience.")),
        (settings.voice_when_deafened, _("Not while they are deafened.")),
        (settings.voice_in_afk_channel, _("Not in the AFK channel.")),
    ]
    earns = _("A minute in voice there earns %(xp)d XP.") % {"xp": multiplied(settings.voice_xp, multiplier)}
    return [earns, *(exception for is_paid, exception in exceptions if not is_paid)]


def _denials(settings: LevelSettings, snapshot: Snapshot, member: ServerMember, channel: Channel) -> list[str]:
    earned_ms = member.server.xp.filter(account_id=member.account_id).values_list("earned_ms", flat=True).first()
    seconds_left = math.ceil((earned_ms or 0) / 1000 + settings.cooldown_seconds - timezone.now().timestamp())
    cannot_see = _("The bot cannot see %(channel)s. Allow it View Channel there.") % {"channel": channel}
    causes = [
        (not settings.enabled, _("Levels are off on this server.")),
        (member.is_bot, _("Bots have no XP.")),
        (not settings.xp_max, _("The most XP per message is set to 0.")),
        (snapshot.bot and not snapshot.may(snapshot.bot, Permission.VIEW_CHANNEL, channel), cannot_see),
        (seconds_left > 0, _("Their cooldown has %(seconds)d s left.") % {"seconds": seconds_left}),
    ]
    return [reason for applies, reason in causes if applies]
