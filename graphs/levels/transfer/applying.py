"""Applying and undoing an import. Neither fires a reward or sends a message.

Each step is a short transaction that also moves the import's bookmark. The bot therefore goes on paying meanwhile, and
if the process dies, any other can carry on from there.
"""

from django.db import IntegrityError, transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest, Least
from django.utils import timezone
from django.utils.translation import gettext as _

from graphs.document.curves import MAX_XP
from graphs.levels.models import ImportedXp, MemberXp, XpImport
from graphs.levels.ranks import drop_bands
from graphs.levels.reward_cards import add_rewards, remove_rewards
from graphs.levels.transfer.rule_changes import put_back
from graphs.levels.transfer.staging import (
    Choices,
    is_from_other_server,
    let_others_write,
    new_settings,
    next_rows,
    sort_rewards,
    with_curve_decided,
)
from graphs.levels.xp import lock_xp
from tomori.core import bulk
from tomori.core.errors import Conflict, Refused
from tomori.core.push import announce
from tomori.servers.models import Server
from tomori.teams.models import User

ROWS_PER_STEP = 25_000

State = XpImport.State
AT_WORK = (State.APPLYING, State.UNDOING)


class RewardsRefused(Refused):
    def __init__(self, cause: object) -> None:
        super().__init__(_("The role rewards cannot be added: %(cause)s") % {"cause": cause})


@transaction.atomic
def begin_import(staged: XpImport, choices: Choices, *, by: User | None) -> None:
    """Sets the curve and the rewards at once. `by` becomes the author of the graph's new version."""
    if is_from_other_server(staged) and not choices.other_server:
        raise Refused(_("This file comes from another Discord server. Confirm that you want it here."))
    settings = lock_xp(staged.server)
    _claim(staged, State.READY, State.APPLYING, _("This file has been imported already."))
    choices = with_curve_decided(staged, choices)
    changes = {name: value for name, value in new_settings(staged, choices).items() if getattr(settings, name) != value}
    staged.mode, staged.settings_before = choices.mode, {name: getattr(settings, name) for name in changes}
    staged.settings_after, staged.applied_at = changes, timezone.now()
    vars(settings).update(changes)
    settings.save()
    if choices.rewards and (rewards := [reward for reward, left_out in sort_rewards(staged) if not left_out]):
        if by is None:
            raise RewardsRefused(_("No team has claimed this server."))
        try:
            note = _("Imported from %(file)s") % {"file": staged.file_name}
            staged.cards_added = add_rewards(staged.server, rewards, by=by, note=note, as_table=True)
        except Refused as error:
            raise RewardsRefused(error) from error
    staged.save()


def undoable_import(server: Server) -> XpImport | None:
    """Imports are undone newest first, since each was applied on top of the one before."""
    return server.xp_imports.filter(state=State.APPLIED).order_by("moved_at").last()


@transaction.atomic
def begin_undo(staged: XpImport, *, by: User | None) -> list[str]:
    """What someone has changed since the import stays. Returns a note on each kind of thing that did."""
    settings = lock_xp(staged.server)
    refusal = _("Only the latest import can be undone.")
    if staged != undoable_import(staged.server):
        raise Conflict(refusal)
    _claim(staged, State.APPLIED, State.UNDOING, refusal)
    notes = []
    if put_back(settings, staged.settings_before, staged.settings_after):
        notes.append(_("Settings that were changed after the import stay as they are."))
    settings.save()
    if staged.cards_added and by:
        note = _("Undid the import of %(file)s") % {"file": staged.file_name}
        kept = remove_rewards(staged.server, staged.cards_added, added_after=staged.created_at, by=by, note=note)
        message = _("The reward at “%(card)s” stays, because its cards were edited or linked after the import.")
        notes += [message % {"card": name} for name in kept]
    return notes


def _claim(staged: XpImport, before: str, after: str, refusal: str) -> None:
    try:
        with transaction.atomic():
            moved = XpImport.objects.filter(pk=staged.pk, state=before).update(state=after, done=0, last_account_id=0)
    except IntegrityError:
        raise Conflict(_("Another import is at work on this server. Wait until it ends.")) from None
    if not moved:
        raise Conflict(refusal)
    staged.refresh_from_db()
    announce(staged.server.team_id, "xp_import", server=str(staged.server_id))


def carry_on(staged: XpImport) -> bool:
    """Takes one step, and says whether more remain. Two processes may both do so."""
    with bulk.large_cache(), transaction.atomic():
        lock_xp(server := staged.server)
        staged.refresh_from_db(fields=["state", "mode", "done", "last_account_id"])
        if staged.state not in AT_WORK:
            return False
        count, last = next_rows(staged, staged.last_account_id, ROWS_PER_STEP)
        rows = staged.rows.filter(account_id__gt=staged.last_account_id, account_id__lte=last)
        drop_bands(server.pk)
        if staged.state == State.APPLYING:
            _apply(staged, rows, last)
        else:
            _undo(staged, rows)
        staged.done, staged.last_account_id = staged.done + count, last
        if not (more := count == ROWS_PER_STEP):
            staged.state = State.APPLIED if staged.state == State.APPLYING else State.UNDONE
        staged.save(update_fields=["state", "done", "last_account_id", "moved_at"])
        announce(server.team_id, "xp_import", server=str(server.pk))
    if more:
        let_others_write()
    return more


def _apply(staged: XpImport, rows: QuerySet[ImportedXp], last: int) -> None:
    rows.update(xp_before=Subquery(staged.server.xp.filter(account_id=OuterRef("account_id")).values("xp")))
    total = "xp + coalesce(xp_before, 0)" if staged.mode == XpImport.Mode.ADD else "xp"
    bulk.execute(
        f"""INSERT INTO levels_memberxp (server_id, account_id, xp)
        SELECT %s, account_id, CASE WHEN {total} < {MAX_XP} THEN {total} ELSE {MAX_XP} END FROM levels_importedxp
        WHERE source_id = %s AND account_id > %s AND account_id <= %s
        ON CONFLICT (account_id, server_id) DO UPDATE SET xp = excluded.xp WHERE levels_memberxp.xp <> excluded.xp""",
        staged.server_id,
        staged.pk,
        staged.last_account_id,
        last,
    )
    # So that an undo shows again only those whom the import hid.
    is_hidden = Exists(staged.server.xp.filter(account_id=OuterRef("account_id"), hidden=True))
    rows.filter(is_hidden, hides=True).update(hides=False)
    _hidden_by(staged, rows).update(hidden=True)


def _hidden_by(staged: XpImport, rows: QuerySet[ImportedXp]) -> QuerySet[MemberXp]:
    return staged.server.xp.filter(account_id__in=rows.filter(hides=True).values("account_id"))


def _undo(staged: XpImport, rows: QuerySet[ImportedXp]) -> None:
    """Takes back the difference that the import made, so that what members have earned since stays theirs."""
    before = Coalesce("xp_before", 0)
    after = Least(F("xp") + before, MAX_XP) if staged.mode == XpImport.Mode.ADD else F("xp")
    difference = staged.rows.filter(account_id=OuterRef("account_id")).annotate(made=after - before).values("made")
    members = staged.server.xp.filter(account_id__in=rows.values("account_id"))
    members.update(xp=Least(Greatest(F("xp") - Subquery(difference), 0), MAX_XP))
    _hidden_by(staged, rows).update(hidden=False)
    staged.server.xp.filter(account_id__in=rows.filter(xp_before=None).values("account_id"), xp=0).delete()
