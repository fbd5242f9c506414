"""Gives every member the reward roles of their level, and sends no message.

Discord takes role changes slowly, so a large server needs hours. Changes are therefore worked out a few at a time,
just before they are sent, and in a lane of their own that holds up no live reward.
"""

from collections import Counter
from dataclasses import dataclass

from django.db import IntegrityError, transaction
from django.utils import translation
from django.utils.translation import gettext as _

from graphs.levels.models import RoleSync, XpImport
from graphs.levels.rewards import RoleChange, fingerprint, live_role_graph
from graphs.levels.role_updates import queue_change
from graphs.levels.sync_plans import Due, SyncPlan, plan_for, sync_lane
from graphs.runtime.authority import roles_out_of_reach
from tomori.core.errors import Conflict, NotAllowed, Refused
from tomori.core.push import announce
from tomori.discord import outbox
from tomori.discord.models import OutboxItem
from tomori.discord.refusals import explain
from tomori.discord.slash import language_for
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server
from tomori.teams.models import User

CHANGES_AT_ONCE = 50
EXAMPLES = 20

State = RoleSync.State


@dataclass(frozen=True)
class Preview:
    plan: SyncPlan
    members: int
    counts: Counter[RoleChange]
    examples: list[Due]


def preview_sync(server: Server, *, take_unearned: bool = False, undone_import: XpImport | None = None) -> Preview:
    plan = plan_for(server, take_unearned=take_unearned, undone_import=undone_import)
    members, counts, examples = 0, Counter[RoleChange](), list[Due]()
    for due in plan.everything_due():
        members += 1
        counts.update(due.changes)
        examples += [due] if members <= EXAMPLES else []
    return Preview(plan, members, counts, examples)


def _rewards_fingerprint(server: Server) -> int:
    """A sync takes hours, so only a save that changes who gets a role stops it."""
    return fingerprint(configuration_of(server.pk).get(live_role_graph))


def start_sync(
    server: Server, *, by: User, take_unearned: bool = False, undone_import: XpImport | None = None
) -> RoleSync:
    if server.shadow_since:
        raise Refused(_("In shadow mode the bot changes no roles. Going live syncs them."))
    if (sync := prepare_sync(server, by=by, take_unearned=take_unearned, undone_import=undone_import)) is None:
        raise Refused(_("Everyone already has the roles of their level."))
    try:
        with transaction.atomic():
            sync.save()
    except IntegrityError:
        raise Conflict(_("Roles are being synced already.")) from None
    advance_sync(sync.pk)
    return sync


def prepare_sync(
    server: Server, *, by: User, take_unearned: bool = False, undone_import: XpImport | None = None
) -> RoleSync | None:
    """A sync that begins once it is saved, or None if there is nothing to change."""
    rewards = _rewards_fingerprint(server)
    preview = preview_sync(server, take_unearned=take_unearned, undone_import=undone_import)
    if not preview.members:
        return None
    if refusals := roles_out_of_reach({each.role_id for each in preview.counts}, preview.plan.scope.snapshot, by):
        raise NotAllowed(next(iter(refusals.values())))
    return RoleSync(
        server=server,
        started_by=by,
        rewards_fingerprint=rewards,
        total=preview.counts.total(),
        take_unearned=take_unearned,
        undone_import=undone_import,
    )


@transaction.atomic
def advance_sync(sync_id: int) -> None:
    """Once Discord has answered the last few changes, count them and queue the next."""
    running = RoleSync.objects.filter(pk=sync_id, state=State.RUNNING).select_related("server")
    sync = running.select_for_update(of=["self"]).first()
    if sync is None or OutboxItem.objects.filter(pk__in=sync.in_flight, settled_at=None).exists():
        return
    server = sync.server
    with translation.override(language_for(server.locale)):
        _count_outcomes(sync)
        if server.withholds(sync.started_at):
            sync.state = State.STOPPED
        elif server.team_id is None or _rewards_fingerprint(server) != sync.rewards_fingerprint:
            sync.state, sync.trouble = State.STOPPED, _("The rewards were changed meanwhile. Sync again.")
        elif found := _plan_of(sync).members_after(sync.last_account_id):
            _queue_next(sync, found)
        else:
            sync.state = State.DONE
    sync.save()
    announce(server.team_id, "role_sync", server=str(server.pk))


def _plan_of(sync: RoleSync) -> SyncPlan:
    return plan_for(sync.server, take_unearned=sync.take_unearned, undone_import=sync.undone_import)


def _queue_next(sync: RoleSync, found: list[Due]) -> None:
    key, lane = f"sync:{sync.pk}:{sync.started_at.timestamp()}", sync_lane(sync.server_id)
    for due in found:
        reason = "Tomori: an import was undone" if sync.undone_import_id else f"Tomori: synced to level {due.level}"
        for change in due.changes:
            sync.in_flight.append(queue_change(key, sync.server, due.member.id, change, reason=reason, lane=lane).pk)
        sync.last_account_id = due.member.id
        if len(sync.in_flight) >= CHANGES_AT_ONCE:
            return


def _count_outcomes(sync: RoleSync) -> None:
    for effect in OutboxItem.objects.filter(pk__in=sync.in_flight):
        if effect.state == OutboxItem.State.FAILED:
            sync.failed, sync.trouble = sync.failed + 1, explain(effect)
        elif effect.state not in (OutboxItem.State.CANCELLED, OutboxItem.State.WITHHELD):
            sync.changed += 1
    sync.in_flight = []


@transaction.atomic
def stop_sync(server: Server) -> None:
    for sync in server.role_syncs.select_for_update().filter(state=State.RUNNING):
        outbox.cancel(OutboxItem.objects.filter(pk__in=sync.in_flight))
        _count_outcomes(sync)
        sync.state = State.STOPPED
        sync.save()
        announce(server.team_id, "role_sync", server=str(server.pk))
