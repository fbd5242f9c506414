"""What shadow mode has withheld, and where members' real roles differ from those of their level."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from graphs.language.skipping import SHADOW
from graphs.levels.sync_plans import SyncPlan
from graphs.models import RunEffect
from tomori.discord.models import OutboxItem
from tomori.discord.restores import describe
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of

Kind = OutboxItem.Kind

MAX_ACTIONS_LISTED = 30
MAX_MEMBERS_LISTED = 50


@dataclass(frozen=True)
class WithheldAction:
    text: str
    at: datetime
    run_id: int | None


@dataclass
class Difference:
    """By the names of the roles."""

    name: str
    level: int
    lacks: list[str]
    # A higher reward replaces these.
    replaced: list[str]
    unearned: list[str]


@dataclass
class RoleDifferences:
    compared: int
    # Why some roles were not compared.
    blocked: list[str]
    has_rewards: bool
    members: int = 0
    # Each role's name, and how many lack it, have it although it is replaced, and have it below its level.
    roles: list[tuple[str, int, int, int]] = field(default_factory=list)
    examples: list[Difference] = field(default_factory=list)

    @property
    def has_unearned(self) -> bool:
        return any(unearned for *_rest, unearned in self.roles)


def _withheld(server: Server) -> QuerySet[OutboxItem]:
    return server.outbox.filter(state=OutboxItem.State.WITHHELD, settled_at__gte=server.shadow_since)


def withheld_totals(server: Server) -> list[tuple[str, int]]:
    counts = Counter(dict(_withheld(server).values_list("kind").annotate(count=Count("*")).order_by()))
    refused = server.graph_runs.filter(at__gte=server.shadow_since, effects__skipped=SHADOW).values("pk").distinct()
    totals = [
        (_("Roles given"), counts.pop(Kind.ADD_ROLE, 0)),
        (_("Roles taken"), counts.pop(Kind.REMOVE_ROLE, 0)),
        (_("Messages and DMs"), counts.pop(Kind.SEND_MESSAGE, 0) + counts.pop(Kind.SEND_DM, 0)),
        (_("Timeouts, deletions and the rest"), counts.total()),
    ]
    return [*totals, (_("Commands and buttons turned down"), refused.count())]


def latest_withheld(server: Server) -> list[WithheldAction]:
    latest = _withheld(server).filter(confidential=False).order_by("-pk")[:MAX_ACTIONS_LISTED]
    runs = dict(RunEffect.objects.filter(delivery__in=list(latest)).values_list("delivery", "run"))
    told = zip(latest, describe(latest, snapshot_of(server)), strict=True)
    return [WithheldAction(each.text, item.created_at, runs.get(item.pk)) for item, each in told]


def role_differences(server: Server) -> RoleDifferences:
    """One walk over the members previews both syncs: the one that takes unearned roles, and the one that does not."""
    plan = SyncPlan(server, take_unearned=True)
    found = RoleDifferences(plan.people().count(), list(dict.fromkeys(plan.blocked.values())), bool(plan.role_ids()))
    name_of, counts = plan.scope.snapshot.role_name, (Counter[int](), Counter[int](), Counter[int]())
    for due in plan.everything_due() if found.has_rewards else ():
        only_gains = all(each.give for each in due.changes)
        usual = due.changes if only_gains else plan.rewards.changes_for(due.member, due.level)
        groups = (
            [each.role_id for each in due.changes if each.give],
            [each.role_id for each in due.changes if not each.give and each in usual],
            [each.role_id for each in due.changes if each not in usual],
        )
        for count, role_ids in zip(counts, groups, strict=True):
            count.update(role_ids)
        found.members += 1
        if found.members <= MAX_MEMBERS_LISTED:
            lacks, replaced, unearned = ([name_of(each) for each in role_ids] for role_ids in groups)
            found.examples.append(Difference(due.member.name, due.level, lacks, replaced, unearned))
    differing = sorted(set[int]().union(*counts), key=lambda role_id: plan.rewards.first_levels.get(role_id, 0))
    found.roles = [(name_of(each), counts[0][each], counts[1][each], counts[2][each]) for each in differing]
    return found
