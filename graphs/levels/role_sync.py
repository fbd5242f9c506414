"""Gives every member the reward roles of their level, and sends no message.

Discord takes role changes slowly, so a large server needs hours. Changes are therefore worked out a few at a time,
just before they are sent, and in a lane of their own that holds up no live reward.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from django.db import IntegrityError, transaction
from django.db.models import OuterRef, Subquery
from django.utils import translation
from django.utils.translation import gettext as _

from graphs.authority import roles_out_of_reach
from graphs.cards.actions import TakeRole
from graphs.levels.curves import MAX_LEVEL
from graphs.levels.following import queue_change
from graphs.levels.models import MemberXp, RoleSync
from graphs.levels.rewards import RoleChange, reward_roles_of
from graphs.levels.xp import settings_of
from graphs.versions import reward_graph_of, scope_of
from tomori.discord import outbox
from tomori.discord.events import Member
from tomori.discord.models import Effect
from tomori.discord.refusals import explain
from tomori.discord.slash import language_for
from tomori.errors import Conflict, NotAllowed, Refused
from tomori.live import announce
from tomori.servers.models import Server
from tomori.teams.models import User

CHANGES_AT_ONCE = 50
MEMBERS_AT_ONCE = 2000
EXAMPLES = 20

State = RoleSync.State


@dataclass(frozen=True)
class Due:
    member: Member
    level: int
    changes: list[RoleChange]


class Plan:
    def __init__(self, server: Server, *, take_unearned: bool = False) -> None:
        self.fallen_from = MAX_LEVEL if take_unearned else 0
        self.server, self.curve, self.rewards = server, settings_of(server).curve, reward_roles_of(server)
        self.scope = scope_of(reward_graph_of(server))
        touched = {card.role for card in self.rewards.cards.values() if isinstance(card, TakeRole)}
        # Discord blocks a bot that it has to refuse too often, so these are not even tried.
        self.blocked = {
            role_id: problem.message
            for role_id in sorted(touched | self.rewards.first_levels.keys())
            for problem in TakeRole.role.check(role_id, self.scope)
            if problem.blocks
        }

    def members_after(self, account_id: int) -> list[Due]:
        """The next few. Those still in membership screening are left out, since a role would let them skip it."""
        xp = Subquery(MemberXp.objects.filter(server=self.server, account_id=OuterRef("account_id")).values("xp"))
        people = self.server.members.filter(is_bot=False, pending=False, account_id__gt=account_id)
        found = []
        for row in people.annotate(xp=xp).order_by("account_id")[:MEMBERS_AT_ONCE]:
            member, level = Member.from_row(row), self.curve.level_at(row.xp or 0)
            due = self.rewards.changes_for(member, level, fallen_from=self.fallen_from)
            changes = [each for each in due if each.role_id not in self.blocked]
            found.append(Due(member, level, changes))
        return found

    def everything_due(self) -> Iterator[Due]:
        last = 0
        while found := self.members_after(last):
            yield from (due for due in found if due.changes)
            last = found[-1].member.id


@dataclass(frozen=True)
class Preview:
    plan: Plan
    members: int
    counts: Counter[RoleChange]
    examples: list[Due]


def preview_sync(server: Server, *, take_unearned: bool = False) -> Preview:
    plan = Plan(server, take_unearned=take_unearned)
    members, counts, examples = 0, Counter[RoleChange](), list[Due]()
    for due in plan.everything_due():
        members += 1
        counts.update(due.changes)
        examples += [due] if members <= EXAMPLES else []
    return Preview(plan, members, counts, examples)


def start_sync(server: Server, *, by: User, take_unearned: bool = False) -> RoleSync:
    version, preview = reward_graph_of(server).version, preview_sync(server, take_unearned=take_unearned)
    if not preview.members:
        raise Refused(_("Everyone already has the roles of their level."))
    if refusals := roles_out_of_reach({each.role_id for each in preview.counts}, preview.plan.scope.snapshot, by):
        raise NotAllowed(next(iter(refusals.values())))
    try:
        with transaction.atomic():
            sync = server.role_syncs.create(
                started_by=by, graph_version=version, total=preview.counts.total(), take_unearned=take_unearned
            )
    except IntegrityError:
        raise Conflict(_("Roles are being synced already.")) from None
    advance_sync(sync.pk)
    return sync


@transaction.atomic
def advance_sync(sync_id: int) -> None:
    """Once Discord has answered the last few changes, count them and queue the next."""
    running = RoleSync.objects.filter(pk=sync_id, state=State.RUNNING).select_related("server")
    sync = running.select_for_update(of=["self"]).first()
    if sync is None or Effect.objects.filter(pk__in=sync.in_flight, settled_at=None).exists():
        return
    server = sync.server
    with translation.override(language_for(server.locale)):
        _count_outcomes(sync)
        if server.team_id is None or reward_graph_of(server).version != sync.graph_version:
            sync.state, sync.trouble = State.STOPPED, _("The rewards were changed meanwhile. Sync again.")
        elif found := Plan(server, take_unearned=sync.take_unearned).members_after(sync.last_account_id):
            _queue_next(sync, found)
        else:
            sync.state = State.DONE
    sync.save()
    announce(server.team_id, "role_sync", server=str(server.pk))


def _queue_next(sync: RoleSync, found: list[Due]) -> None:
    key, lane = f"sync:{sync.pk}:{sync.started_at.timestamp()}", f"sync:{sync.server_id}"
    for due in found:
        reason = f"Tomori: synced to level {due.level}"
        for change in due.changes:
            sync.in_flight.append(queue_change(key, sync.server, due.member.id, change, reason=reason, lane=lane).pk)
        sync.last_account_id = due.member.id
        if len(sync.in_flight) >= CHANGES_AT_ONCE:
            return


def _count_outcomes(sync: RoleSync) -> None:
    for effect in Effect.objects.filter(pk__in=sync.in_flight):
        if effect.state == Effect.State.FAILED:
            sync.failed, sync.trouble = sync.failed + 1, explain(effect)
        elif effect.state != Effect.State.CANCELLED:
            sync.changed += 1
    sync.in_flight = []


@transaction.atomic
def stop_sync(server: Server) -> None:
    for sync in server.role_syncs.select_for_update().filter(state=State.RUNNING):
        outbox.cancel(Effect.objects.filter(pk__in=sync.in_flight))
        _count_outcomes(sync)
        sync.state = State.STOPPED
        sync.save()
        announce(server.team_id, "role_sync", server=str(server.pk))
