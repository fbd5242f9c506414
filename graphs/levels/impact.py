"""What levels add to the rehearsal of a save against the real server."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import Any

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from graphs.cards.conditions import HasRole, IsBooster, TimeInServer
from graphs.document.curves import MAX_LEVEL
from graphs.document.graph import Graph
from graphs.editor.change_impact import MAX_NAMES, RoleImpact, RolesImpact
from graphs.editor.past_events import PastEvent
from graphs.language.events import LEVEL_UP
from graphs.levels.rewards import RewardRoles, RoleChange, fingerprint, reward_roles_of, role_graph
from graphs.levels.xp import settings_of
from graphs.models import SavedGraph
from graphs.runtime.live_graphs import graphs_switched_on
from tomori.core import bulk
from tomori.core.text import grouped
from tomori.discord.events import Member
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of


def roles_by_level(saved: SavedGraph, before: Graph, after: Graph) -> RolesImpact:
    """What a sync would change under the new graph, and would not change under the old one."""
    server, others = saved.server, configuration_of(saved.server_id).get(graphs_switched_on)
    old_graph, new_graph = (role_graph(others | {saved: each}) for each in (before, after))
    if saved.is_command or fingerprint(old_graph) == fingerprint(new_graph):
        return RolesImpact()
    old, new = reward_roles_of(server, old_graph), reward_roles_of(server, new_graph)
    if not (old.levels or new.levels):
        return RolesImpact()
    names: dict[RoleChange, list[str]] = defaultdict(list)
    dropped, takes_unearned = dict.fromkeys(old.first_levels.keys() - new.first_levels.keys(), 0), False
    for member, level, alike in _members_alike(server, old, new):
        due = set(new.changes_for(member, level, fallen_from=MAX_LEVEL))
        changes = due - set(old.changes_for(member, level, fallen_from=MAX_LEVEL))
        unearned = changes - set(new.changes_for(member, level))
        # A role that no level had earned them was given by hand, and a sync leaves it unless told otherwise.
        changes -= {each for each in unearned if level < old.first_levels.get(each.role_id, MAX_LEVEL + 1)}
        takes_unearned |= bool(changes & unearned)
        for change in changes:
            names[change] += alike
        for role in dropped.keys() & set(member.role_ids) - {each.role_id for each in due}:
            dropped[role] += len(alike)
    snapshot = snapshot_of(server)
    roles = [
        RoleImpact(snapshot.role_name(each.role_id), each.give, len(found), sorted(found, key=str.casefold)[:MAX_NAMES])
        for each, found in sorted(names.items(), key=lambda pair: (pair[0].give, -len(pair[1]), pair[0].role_id))
    ]
    notes = [_still_held(snapshot.role_name(role), count) for role, count in sorted(dropped.items()) if count]
    if unsure := sorted(new.first_levels.keys() & (new.maybe_given | new.maybe_taken)):
        message = _(
            "Chance, a wait or another trigger also decides %(roles)s, so only changes that are sure are counted."
        )
        notes.append(message % {"roles": ", ".join(map(snapshot.role_name, unsure))})
    url = reverse("level_roles", args=[server.pk], query={"sync": "all" if takes_unearned else "earned"})
    return RolesImpact(roles, notes, url)


def _still_held(role: str, count: int) -> str:
    return ngettext(
        "%(count)s member keeps %(role)s, though no level would give it any more.",
        "%(count)s members keep %(role)s, though no level would give it any more.",
        count,
    ) % {"count": grouped(count), "role": role}


def _members_alike(server: Server, *rewards: RewardRoles) -> Iterator[tuple[Member, int, list[str]]]:
    """One member for each set that these rewards cannot tell apart, with their level and the names of all of them."""
    asked = [card for each in rewards for card in each.asked]
    roles = {card.role for card in asked if isinstance(card, HasRole)}
    roles |= {role for each in rewards for role in each.changed_roles}
    now = timezone.now()
    cutoffs = sorted(now - timedelta(seconds=card.at_least) for card in asked if isinstance(card, TimeInServer))
    # Reading a date costs more than the rest of a row, so one is read only if a card asks about it.
    dates = ["joined_at"] * bool(cutoffs) + ["boosting_since"] * any(isinstance(card, IsBooster) for card in asked)
    xp = {row[0]: row[1] for row in bulk.select("account_id, xp", "levels_memberxp WHERE server_id = %s", server.pk)}
    level_at, groups = settings_of(server).curve.level_at, dict[Any, tuple[Member, int, list[str]]]()
    people = server.members.filter(is_bot=False, pending=False).values_list("account_id", "name", "role_ids", *dates)
    for account_id, name, role_ids, *times in people.iterator(5000):
        level, known = level_at(xp.get(account_id, 0)), dict(zip(dates, times, strict=True)) if dates else {}
        stay = bisect_right(cutoffs, known.get("joined_at") or now) if cutoffs else 0
        key = level, frozenset(roles.intersection(role_ids)), stay, bool(known.get("boosting_since"))
        if key not in groups:
            groups[key] = Member(account_id, role_ids=tuple(key[1]), **known), level, []
        groups[key][2].append(name)
    return iter(groups.values())


def level_ups(server: Server, kinds: set[str], since: datetime) -> Iterator[PastEvent]:
    """Worked out backwards from each member's level, since a level-up that no graph listened for left no run."""
    if LEVEL_UP not in kinds:
        return
    days = server.daily_xp.filter(day__gte=since.date(), level_ups__gt=0)
    totals = server.xp.filter(account_id__in=days.values("account_id")).values_list("account_id", "xp")
    level_at = settings_of(server).curve.level_at
    levels = {account_id: level_at(xp) for account_id, xp in totals}
    for account_id, day, count in days.order_by("-day").values_list("account_id", "day", "level_ups"):
        highest = levels.get(account_id, 0)
        levels[account_id] = max(highest - count, 0)
        for level in range(highest, levels[account_id], -1):
            yield PastEvent(LEVEL_UP, account_id, datetime.combine(day, time.min, UTC), {"level": level})


role_changes = [roles_by_level]
past_events = [level_ups]
