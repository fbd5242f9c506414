from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from graphs.document.durations import in_words
from graphs.language.events import LEVEL_UP, Event, Situation
from graphs.language.facts import Facts
from graphs.levels.member_rewards.requirements import Reader
from graphs.levels.member_rewards.ways import Way, ways_to_roles
from graphs.levels.rewards import reward_roles_of
from graphs.levels.xp import settings_of
from graphs.runtime.fact_loading import LiveFacts
from tomori.core.text import grouped
from tomori.discord.events import Member
from tomori.discord.pending_roles import pending_role_changes
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of


@dataclass(frozen=True)
class Explanation:
    """A line of Markdown for each role, from the lowest level."""

    held: list[str]
    missed: list[str]
    ahead: list[str]


def explain_rewards(server: Server, member: Member, xp: int) -> Explanation:
    settings, rewards = settings_of(server), reward_roles_of(server)
    curve, level = settings.curve, settings.curve.level_at(xp)
    facts = Facts(LiveFacts(configuration_of(server.pk), member), timezone.now())
    situation = Situation(Event(LEVEL_UP, member, {"level": level}), facts)
    reader = Reader(situation, snapshot_of(server), set(map(int, settings.secret_roles)))

    by_role: dict[int, list[Way]] = {}
    for way in ways_to_roles(rewards, reader, level):
        if way.level <= curve.max_level:
            by_role.setdefault(way.role_id, []).append(way)
    replaced, pending = rewards.replaced_by(member, level), pending_role_changes(server.pk, member.id)
    held, missed, ahead = [], [], []
    for role_id, ways in by_role.items():
        # Of two that are as near, one that can still be taken is of more use to hear of.
        open_ways = [each for each in ways if each.level > level or role_id not in replaced]
        best = min(open_ways, key=lambda each: (each.distance, each.level <= level, each.level), default=None)
        if role_id in member.role_ids:
            held.append(reader.role_name(role_id))
        elif best and pending.get(role_id):
            missed.append(_("%(role)s is on its way.") % {"role": reader.role_name(role_id)})
        elif best and best.level > level:
            to_go = _("%(xp)s XP to go.") % {"xp": grouped(curve.xp_for(best.level) - xp)}
            ahead.append((best.level, " ".join([*_what_it_takes(best, reader), to_go])))
        elif best:
            missed.append(" ".join([*_what_it_takes(best, reader), *_why_not_given(best, reader)]))
    return Explanation(held, missed, [line for _level, line in sorted(ahead)])


def _what_it_takes(way: Way, reader: Reader) -> list[str]:
    needs = [_("level %(level)d") % {"level": way.level}, *(each.need for each in way.requirements)]
    lacks = list(dict.fromkeys(each.lack for each in way.requirements if each.lack))
    sentence = _("%(role)s needs %(needs)s; %(lacks)s.") if lacks else _("%(role)s needs %(needs)s.")
    sentences = [sentence % {"role": reader.role_name(way.role_id), "needs": _listed(needs), "lacks": _listed(lacks)}]
    if way.wait_seconds:
        sentences.append(_("It comes %(time)s after the level-up.") % {"time": in_words(way.wait_seconds)})
    if way.lasts_seconds:
        sentences.append(_("It lasts %(time)s.") % {"time": in_words(way.lasts_seconds)})
    if way.is_once:
        sentences.append(_("It is given only once."))
    if not reader.snapshot.bot_can_change(way.role_id):
        sentences.append(_("The bot is not allowed to give it at present, so tell an admin."))
    return sentences


def _why_not_given(way: Way, reader: Reader) -> list[str]:
    """Where nothing that has been said explains it."""
    is_explained = any(way.distance) or way.wait_seconds or way.lasts_seconds or way.is_once
    if is_explained or not reader.snapshot.bot_can_change(way.role_id):
        return []
    if reader.snapshot.server.shadow_since:
        return [_("You qualify, but the bot is in shadow mode here, so it gives no roles yet.")]
    return [_("You qualify now, but it is given only at that level-up. Ask an admin for it.")]


def _listed(parts: list[str]) -> str:
    if len(parts) < 2:
        return "".join(parts)
    return _("%(first)s and %(last)s") % {"first": ", ".join(parts[:-1]), "last": parts[-1]}
