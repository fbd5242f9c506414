"""/weekly-report: today and the six days before it, in UTC."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from commands.tools import Context, Result
from graphs.document.graph import Json
from graphs.language.effects import AddRole
from graphs.language.message_effects import DirectMessage, PostMessage
from graphs.levels.activity import activity_since
from graphs.levels.cards import AddXp
from graphs.levels.models import LevelSettings
from graphs.models import RunEffect
from tomori.discord.models import OutboxItem
from tomori.discord.refusals import explain
from tomori.servers.snapshot import Snapshot

DAYS = 7
MAX_LINES = 10
REWARDS = [each.name for each in (AddRole, AddXp, DirectMessage, PostMessage)]


def weekly_report(context: Context, arguments: Json) -> Result:
    snapshot, today = context.scope.snapshot, timezone.now().date()
    server, first_day = snapshot.server, today - timedelta(days=DAYS - 1)
    activity = activity_since(server, first_day)
    earner = _("%(rank)d. %(name)s: %(xp)d XP, level-ups: %(level_ups)d")
    lines = [
        _("%(server)s, from %(first)s to %(last)s (UTC)") % {"server": server, "first": first_day, "last": today},
        _("Members who earned XP: %(members)d. XP earned: %(xp)d. Level-ups: %(level_ups)d.") % vars(activity),
        *(
            earner % (vars(each) | {"rank": rank, "name": each.name or _("Someone who has left")})
            for rank, each in enumerate(activity.earners, 1)
        ),
        *_rewards(snapshot, first_day),
    ]
    if not LevelSettings.objects.filter(server=server, enabled=True).exists():
        lines.append(_("Levels are off on this server, so nobody earns XP by chatting."))
    return Result(
        "\n".join(lines),
        "Write a short weekly report from these figures alone, naming the top members and anything that failed.",
        about=[each.account_id for each in activity.earners],
    )


def _rewards(snapshot: Snapshot, first_day: date) -> Iterator[str]:
    since = datetime.combine(first_day, time(), UTC)
    effects = RunEffect.objects.filter(run__server=snapshot.server, run__at__gte=since, kind__in=REWARDS, skipped="")
    given = _by_reward(effects.filter(Q(delivery__state=OutboxItem.State.SENT) | Q(kind=AddXp.name)), snapshot)
    yield _("Rewards given: %(count)d") % {"count": given.total()}
    yield from (f"- {reward}: {count}" for reward, count in given.most_common(MAX_LINES))
    failures = effects.filter(delivery__state=OutboxItem.State.FAILED)
    yield _("Rewards that failed: %(count)d") % {"count": failures.count()}
    causes = failures.values("kind", "details__role", "delivery__error_code")
    worst = list(causes.annotate(count=Count("pk"), latest=Max("delivery")).order_by("-count")[:MAX_LINES])
    deliveries = OutboxItem.objects.in_bulk([each["latest"] for each in worst])
    yield from (
        f"- {_reward(each, snapshot)}: {each['count']}. {explain(deliveries[each['latest']])}" for each in worst
    )


def _by_reward(effects: QuerySet[RunEffect], snapshot: Snapshot) -> Counter[str]:
    counts = Counter[str]()
    for each in effects.values("kind", "details__role").annotate(count=Count("pk")):
        counts[_reward(each, snapshot)] += each["count"]
    return counts


def _reward(row: Mapping[str, Any], snapshot: Snapshot) -> str:
    names = {AddXp.name: _("Grants of XP"), DirectMessage.name: _("DMs"), PostMessage.name: _("Messages")}
    return names.get(row["kind"]) or snapshot.role_name(row["details__role"])
