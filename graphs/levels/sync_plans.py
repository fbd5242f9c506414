"""Which roles a sync has to change, worked out for a few members at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.db.models import OuterRef, QuerySet, Subquery

from graphs.cards.actions import TakeRole
from graphs.document.curves import MAX_LEVEL
from graphs.levels.models import MemberXp, XpImport
from graphs.levels.rewards import RoleChange, reward_roles_of
from graphs.levels.xp import settings_of
from graphs.runtime.versions import reward_graph_of, scope_of
from tomori.discord.events import Member
from tomori.discord.models import OutboxItem
from tomori.servers.models import Server, ServerMember

MEMBERS_AT_ONCE = 2000


def sync_lane(server_id: int) -> str:
    return f"sync:{server_id}"


@dataclass(frozen=True)
class Due:
    member: Member
    level: int
    changes: list[RoleChange]


class SyncPlan:
    """Gives each member the reward roles of their level."""

    def __init__(self, server: Server, *, take_unearned: bool = False) -> None:
        self.fallen_from = MAX_LEVEL if take_unearned else 0
        self.server, self.curve, self.rewards = server, settings_of(server).curve, reward_roles_of(server)
        self.scope = scope_of(reward_graph_of(server))
        # Discord blocks a bot that it has to refuse too often, so these are not even tried.
        self.blocked = {
            role_id: problem.message
            for role_id in sorted(self.role_ids())
            for problem in TakeRole.role.check(role_id, self.scope)
            if problem.blocks
        }

    def role_ids(self) -> set[int]:
        taken = {card.role for card in self.rewards.cards.values() if isinstance(card, TakeRole) and card.is_plain}
        return taken | self.rewards.first_levels.keys()

    def people(self) -> QuerySet[ServerMember]:
        """Those still in membership screening are left out, since a role would let them skip it."""
        return self.server.members.filter(is_bot=False, pending=False)

    def changes_for(self, member: Member, level: int) -> list[RoleChange]:
        return self.rewards.changes_for(member, level, fallen_from=self.fallen_from)

    def members_after(self, account_id: int) -> list[Due]:
        """The next few."""
        xp = Subquery(MemberXp.objects.filter(server=self.server, account_id=OuterRef("account_id")).values("xp"))
        people, found = self.people().filter(account_id__gt=account_id), []
        for row in people.annotate(xp=xp).order_by("account_id")[:MEMBERS_AT_ONCE]:
            member, level = Member.from_row(row), self.curve.level_at(row.xp or 0)
            changes = [each for each in self.changes_for(member, level) if each.role_id not in self.blocked]
            found.append(Due(member, level, changes))
        return found

    def everything_due(self) -> Iterator[Due]:
        last = 0
        while found := self.members_after(last):
            yield from (due for due in found if due.changes)
            last = found[-1].member.id


class PutBackPlan(SyncPlan):
    """Reverses what syncs changed between an import and its undo. The outbox is the record of that."""

    def __init__(self, server: Server, undone: XpImport) -> None:
        kinds, self.undone_at = [OutboxItem.Kind.ADD_ROLE, OutboxItem.Kind.REMOVE_ROLE], undone.moved_at
        since = undone.applied_at or undone.moved_at
        self.sent = server.outbox.filter(kind__in=kinds, state=OutboxItem.State.SENT, created_at__gte=since)
        self.synced = self.sent.filter(lane=sync_lane(server.pk), created_at__lte=undone.moved_at)
        super().__init__(server)

    def role_ids(self) -> set[int]:
        return {int(payload["role"]) for payload in self.synced.values_list("payload", flat=True).distinct()}

    def people(self) -> QuerySet[ServerMember]:
        return super().people().filter(account_id__in=self.synced.values("account_id"))

    def changes_for(self, member: Member, level: int) -> list[RoleChange]:
        """A role stays as it is if something else has changed it since, or if it goes with their level even now."""
        had, changed_otherwise = dict[int, bool](), set[int]()
        for effect in self.sent.filter(account_id=member.id, confidential=False).order_by("pk"):
            role_id = int(effect.payload["role"])
            if effect.lane == sync_lane(self.server.pk) and effect.created_at <= self.undone_at:
                had.setdefault(role_id, effect.kind == OutboxItem.Kind.REMOVE_ROLE)
            elif role_id in had:
                changed_otherwise.add(role_id)
        had = {role_id: has for role_id, has in had.items() if role_id not in changed_otherwise}
        restored = [role_id for role_id in {*member.role_ids, *had} if had.get(role_id, True)]
        redone = {each.role_id for each in super().changes_for(replace(member, role_ids=tuple(restored)), level)}
        changes = [RoleChange(role_id, has) for role_id, has in had.items() if has != (role_id in member.role_ids)]
        return sorted((each for each in changes if each.role_id not in redone), key=lambda each: not each.give)


def plan_for(server: Server, *, take_unearned: bool, undone_import: XpImport | None) -> SyncPlan:
    return PutBackPlan(server, undone_import) if undone_import else SyncPlan(server, take_unearned=take_unearned)
