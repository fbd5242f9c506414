"""What live runs did, and what became of each effect: the answer to "why didn't I get my role?"."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from pydantic import TypeAdapter

from graphs.document.scope import Scope
from graphs.engine.narration import about_in_words, event_in_words, port_in_words, stop_in_words
from graphs.engine.obstacles import obstacle_to
from graphs.engine.runner import MAX_ACTIONS_A_RUN, MAX_ACTIONS_AN_EVENT
from graphs.language.effects import AddRole, DirectMessage, Effect, Pause, PostMessage, RemoveRole
from graphs.language.events import COMMAND_USED
from graphs.language.skipping import COMMAND_REFUSED, reason_in_words
from graphs.language.value_effects import ChangeValue, Failure
from graphs.models import GraphRun, RunEffect
from graphs.runtime.anonymity import CONFIDENTIAL, without_text
from graphs.runtime.performer_registry import effect_kinds
from graphs.runtime.versions import graph_in
from tomori.core.text import grouped
from tomori.discord.models import OutboxItem
from tomori.discord.refusals import explain
from tomori.servers.members import find_members
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of
from tomori.web.api import MAX_ID

# Of one run's steps and effects. Effects that went wrong are listed beyond that.
MAX_LISTED = 150

State = OutboxItem.State
TONES: dict[str, str] = {State.SENT: "success", State.FAILED: "error", State.UNKNOWN: "warning"}


@dataclass(frozen=True)
class Result:
    card: str
    text: str
    state: str
    tone: str = ""
    # Why it did not happen, and the fix.
    why: str = ""
    due_at: datetime | None = None


@dataclass(frozen=True)
class Stop:
    card: str
    name: str
    port: str
    answer: str
    # Within a loop, the item's place: "2", or "2.1" in a loop within a loop.
    item: str = ""


@dataclass(frozen=True)
class Entry:
    run: GraphRun
    event: str
    path: list[Stop]
    results: list[Result]
    # Why the member, the path and the texts are not shown.
    withheld: str = ""


def find_runs(
    server: Server, *, member: str = "", failed: bool = False, for_editor: bool = False
) -> QuerySet[GraphRun]:
    """Newest first. `member` is an id, a mention, or part of a name that they have now or had then."""
    runs, text = server.graph_runs.order_by("-pk"), member.strip().strip("<@!>")
    if text:
        runs = runs.exclude(anonymous=True) if for_editor else runs.exclude(CONFIDENTIAL)
    if text.isascii() and text.isdigit() and len(text) < 20 and int(text) <= MAX_ID:
        runs = _about(runs, Q(account_id=int(text)) | Q(member_name__icontains=text))
    elif text:
        named_now = find_members(server, text).values("account_id")
        runs = _about(runs, Q(member_name__icontains=text) | Q(account_id__in=named_now))
    if failed:
        troubled = Q(delivery__state__in=[State.FAILED, State.UNKNOWN]) | ~Q(skipped="") | Q(ended_chain=True)
        runs = runs.filter(Exists(RunEffect.objects.filter(troubled, run=OuterRef("pk"))) | Q(reached_limit=True))
    return runs


def _about(runs: QuerySet[GraphRun], member: Q) -> QuerySet[GraphRun]:
    """Their own, and those of others that did something to them."""
    return runs.filter(member | Q(Exists(RunEffect.objects.filter(member, run=OuterRef("pk")))))


def entries(server: Server, runs: QuerySet[GraphRun], limit: int, *, for_editor: bool = False) -> list[Entry]:
    scope = Scope(snapshot_of(server), "reward")
    effects = Prefetch("effects", RunEffect.objects.select_related("delivery").order_by("pk"))
    loaded = runs.select_related("version__graph").defer("version__document").prefetch_related(effects, "waits")
    return [_entry(run, scope, for_editor) for run in loaded[:limit]]


def runs_in_words(server: Server, member: str, *, limit: int = 10) -> str:
    """A member's latest runs, each with its path and the outcome of its effects.

    It goes into conversations that the whole team reads, so it leaves out what only editors may see.
    """
    lines = []
    for entry in entries(server, find_runs(server, member=member), limit):
        path = " → ".join(f"{stop.name} [{stop.card}] {stop.answer}".strip() for stop in entry.path)
        lines += [f"- {entry.run.at:%Y-%m-%d %H:%M} UTC, {entry.event}: {path}"]
        results = [f"{each.text}: {each.state}. {each.why}".strip() for each in entry.results]
        lines += [f"  - {line}" for line in results or [_("No action was reached.")]]
    return "\n".join(lines) or _("No trigger has fired for this member in the last 30 days.")


def _entry(run: GraphRun, scope: Scope, for_editor: bool) -> Entry:
    cards, command, withheld = graph_in(run.version).by_id, run.version.graph.name, _why_withheld(run, for_editor)
    event = event_in_words(run.event, _("A member") if withheld else run.member_name, run.values)
    stops = [] if withheld else run.path[:MAX_LISTED]
    path = [
        Stop(card, stop_in_words(cards[card], scope), port, port_in_words(port), _item_of(*loop))
        for card, port, *loop in stops
    ]
    records = list(run.effects.all())
    results = [
        _result(record, run, scope, shows_text=not withheld, shows_values=for_editor) for record in records[:MAX_LISTED]
    ]
    if (left := len(records) - MAX_LISTED) > 0:
        troubled = [each for each in records[MAX_LISTED:] if each.skipped or (each.delivery and explain(each.delivery))]
        results += [
            _result(each, run, scope, shows_text=not withheld, shows_values=for_editor)
            for each in troubled[:MAX_LISTED]
        ]
        if left := left - len(troubled[:MAX_LISTED]):
            results.append(
                Result("", ngettext("%(count)d more", "%(count)d more", left) % {"count": left}, _("Not listed"))
            )
    results = [each for each in results if each.text] + ([_limit_result()] if run.reached_limit else [])
    return Entry(run, f"{event} /{command}" if command else event, path, results, withheld)


def _item_of(iteration: str = "") -> str:
    return ".".join(each.rpartition(":")[2] for each in iteration.split("/"))


def _why_withheld(run: GraphRun, for_editor: bool) -> str:
    if run.anonymous:
        return _("This command keeps no record of who used it or what they typed.")
    if run.event == COMMAND_USED and run.values and not for_editor:
        return _("Only those who may edit this server see who used it and what they typed.")
    return ""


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
    effect = effect if shows_text and (shows_values or not isinstance(effect, ChangeValue)) else without_text(effect)
    told, delivery = (
        (record.card, about_in_words(effect, record.member_name if shows_text else "", scope)),
        record.delivery,
    )
    if isinstance(effect, Failure):
        return Result(*told, _("Failed"), "error")
    if record.skipped == COMMAND_REFUSED and (cause := obstacle_to(effect, scope.snapshot)):
        return Result(*told, _("Skipped"), "error", cause)
    if record.skipped:
        return Result(*told, _("Skipped"), "warning", reason_in_words(record.skipped))
    if record.ended_chain:
        why = _("Rewards had already set each other off five times in a row, so the level-ups from this one gave none.")
        return Result(*told, _("Done"), "warning", why)
    if delivery:
        why = explain(delivery)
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
