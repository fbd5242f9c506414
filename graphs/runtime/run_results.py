"""What became of each effect of a run, in words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from pydantic import TypeAdapter

from graphs.document.scope import Scope
from graphs.engine.narration import about_in_words
from graphs.engine.obstacles import obstacle_to
from graphs.engine.runner import MAX_ACTIONS_A_RUN, MAX_ACTIONS_AN_EVENT
from graphs.language.effects import AddRole, Effect, Pause, RemoveRole
from graphs.language.message_effects import DirectMessage, PostMessage
from graphs.language.showing import date_in_words
from graphs.language.skipping import COMMAND_REFUSED, SHADOW, reason_in_words
from graphs.language.value_effects import ChangeValue, Failure
from graphs.models import GraphRun, RunEffect, TimedRole
from graphs.runtime.performer_registry import effect_kinds
from tomori.core.text import grouped
from tomori.discord.models import OutboxItem
from tomori.discord.refusals import explain

# Of one run's steps and effects. Effects that went wrong are listed beyond that.
MAX_LISTED = 150

State = OutboxItem.State
TONES: dict[str, str] = {State.SENT: "success", State.FAILED: "error", State.UNKNOWN: "warning"}

# By account and role.
RoleEnds = Mapping[tuple[int, int], datetime]


@dataclass(frozen=True)
class Result:
    card: str
    text: str
    state: str
    tone: str = ""
    # Why it did not happen, and the fix.
    why: str = ""
    due_at: datetime | None = None
    # When a timed role ends, or ended.
    ending: str = ""


def role_ends(server_id: int, runs: Iterable[GraphRun]) -> RoleEnds:
    """For the timed roles of these runs. Their effects must have been fetched."""
    timed = {each.account_id or run.account_id for run in runs for each in run.effects.all() if _is_timed_grant(each)}
    running = TimedRole.objects.filter(server=server_id, account_id__in=timed, ended=False)
    return {(account, role): until for account, role, until in running.values_list("account_id", "role_id", "until")}


def _is_timed_grant(record: RunEffect) -> bool:
    return record.kind == AddRole.name and bool(record.details.get("seconds")) and not record.skipped


def results_of(run: GraphRun, scope: Scope, ends: RoleEnds, *, shows_text: bool, shows_values: bool) -> list[Result]:
    records = list(run.effects.all())
    troubled = [each for each in records[MAX_LISTED:] if each.skipped or (each.delivery and explain(each.delivery))]
    listed, endings = records[:MAX_LISTED] + troubled[:MAX_LISTED], _endings(run, records, ends, scope)
    results = [
        replace(
            _result(each, run, scope, shows_text=shows_text, shows_values=shows_values), ending=endings.get(each.pk, "")
        )
        for each in listed
    ]
    if left := len(records) - len(listed):
        results.append(
            Result("", ngettext("%(count)d more", "%(count)d more", left) % {"count": left}, _("Not listed"))
        )
    return [each for each in results if each.text] + ([_limit_result()] if run.reached_limit else [])


def _endings(run: GraphRun, records: list[RunEffect], ends: RoleEnds, scope: Scope) -> dict[int, str]:
    """By record. A timer's removal is recorded under the card that gave the role."""

    def key(record: RunEffect) -> tuple[str, int, int]:
        return record.card, record.account_id or run.account_id, record.details["role"]

    grants, zone = {key(each): each for each in records if _is_timed_grant(each)}, scope.snapshot.server.zone
    endings = {}
    for record in records:
        if record.kind == RemoveRole.name and key(record) in grants:
            del grants[key(record)]
            ended = date_in_words(record.delivery.created_at, zone) if record.delivery else ""
            endings[record.pk] = _("Its time was up: %(date)s") % {"date": ended} if ended else ""
    if run.anonymous:
        return endings
    for (_card, account_id, role_id), grant in grants.items():
        if grant.delivery and grant.delivery.state in (State.FAILED, State.WITHHELD):
            continue
        if until := ends.get((account_id, role_id)):
            endings[grant.pk] = _("Ends: %(date)s") % {"date": date_in_words(until, zone)}
        else:
            endings[grant.pk] = _("This timer no longer runs: the role has since been given again, or taken away.")
    return endings


def _limit_result() -> Result:
    why = _(
        "One run may have %(run)s actions, and one event %(event)s with the level-ups that it causes. Check the graph "
        "for rewards that grant XP at every level, and use Sync roles to give any role that was missed."
    )
    limits = {"run": grouped(MAX_ACTIONS_A_RUN), "event": grouped(MAX_ACTIONS_AN_EVENT)}
    return Result("", _("further actions from the same event were left out"), _("Stopped"), "error", why % limits)


@cache
def _reader(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(effect_kinds()[kind])


def _result(record: RunEffect, run: GraphRun, scope: Scope, *, shows_text: bool, shows_values: bool) -> Result:
    effect: Effect = _reader(record.kind).validate_python(record.details)
    effect = effect if shows_text and (shows_values or not isinstance(effect, ChangeValue)) else effect.without_text()
    told, delivery = (
        (record.card, about_in_words(effect, record.member_name if shows_text else "", scope)),
        record.delivery,
    )
    if isinstance(effect, Failure):
        return Result(*told, _("Failed"), "error")
    if record.skipped == COMMAND_REFUSED and (cause := obstacle_to(effect, scope.snapshot)):
        return Result(*told, _("Skipped"), "error", cause)
    if record.skipped == SHADOW:
        return Result(*told, _("Withheld"), "info", reason_in_words(SHADOW))
    if record.skipped:
        return Result(*told, _("Skipped"), "error" if record.failed else "warning", reason_in_words(record.skipped))
    if record.ended_chain:
        why = _("Rewards had already set each other off five times in a row, so what this one caused started no run.")
        return Result(*told, _("Done"), "warning", why)
    if delivery:
        is_withheld = delivery.state == State.WITHHELD
        why = _("Shadow mode kept this from Discord. It is never sent.") if is_withheld else explain(delivery)
        if why and delivery.error_code:
            why += " " + _("(Discord's code: %(code)d)") % {"code": delivery.error_code}
        return Result(*told, str(delivery.get_state_display()), TONES.get(delivery.state, "info"), why)
    if isinstance(effect, Pause) and (
        wait := next((each for each in run.waits.all() if each.card == record.card), None)
    ):
        return Result(*told, _("On hold after a restore") if wait.held else _("Waiting"), "info", due_at=wait.due_at)
    if isinstance(effect, AddRole | RemoveRole | PostMessage | DirectMessage):
        return Result(*told, _("Outcome no longer kept"))
    return Result(*told, _("Done"), "success")
