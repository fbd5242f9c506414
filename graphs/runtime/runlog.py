"""What live runs did, and what became of each effect: the answer to "why didn't I get my role?"."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext as _

from graphs.document.graph import Json
from graphs.document.scope import Scope
from graphs.engine import runner
from graphs.engine.narration import event_in_words
from graphs.language.events import COMMAND_USED, FORM_SUBMITTED, MENU_CHOSEN
from graphs.models import CommandUse, GraphRun, RunEffect, SavedGraph
from graphs.runtime.live_graphs import graph_in
from graphs.runtime.missing_runs import what_stops_runs, why_nothing_was_found
from graphs.runtime.reading_words import ReadingWords, Shown
from graphs.runtime.readings import kept_options
from graphs.runtime.run_paths import Path, paths_in
from graphs.runtime.run_results import MAX_LISTED, Result, results_of, role_ends
from graphs.runtime.run_search import Search, find_runs, find_uses
from graphs.runtime.run_state import loaded_event_values
from tomori.servers.models import Server
from tomori.servers.snapshot import Snapshot, snapshot_of
from tomori.web.api import MAX_ID

Outcome = CommandUse.Outcome


@dataclass(frozen=True)
class Entry:
    """A run, or a use of a command that ran no graph."""

    at: datetime
    event: str
    graph: SavedGraph | None
    results: list[Result]
    options: list[Shown]
    # Why the member, the paths and the texts are not shown.
    withheld: str
    run: GraphRun | None = None
    use: CommandUse | None = None
    paths: list[Path] = field(default_factory=list)


class Cursor(NamedTuple):
    """A page holds the runs and the uses whose ids are below these."""

    run: int = MAX_ID
    use: int = MAX_ID

    def __str__(self) -> str:
        return f"{self.run}.{self.use}"


class Page(NamedTuple):
    entries: list[Entry]
    older: Cursor | None


def page_of(search: Search, limit: int, before: Cursor | None = None) -> Page:
    """Newest first."""
    cursor = before or Cursor()
    runs = with_details(find_runs(search).filter(pk__lt=cursor.run)).defer("own_readings", "readings")
    uses = find_uses(search).filter(pk__lt=cursor.use).select_related("graph")
    both: list[list[GraphRun | CommandUse]] = [list(runs[: limit + 1]), list(uses[: limit + 1])]
    rows = list(islice(heapq.merge(*both, key=lambda row: row.at, reverse=True), limit + 1))
    for row in rows[:limit]:
        cursor = cursor._replace(run=row.pk) if isinstance(row, GraphRun) else cursor._replace(use=row.pk)
    found = entries(snapshot_of(search.server), rows[:limit], for_editor=search.for_editor)
    return Page(found, cursor if len(rows) > limit else None)


def with_details(runs: QuerySet[GraphRun]) -> QuerySet[GraphRun]:
    effects = Prefetch("effects", RunEffect.objects.select_related("delivery").order_by("pk"))
    return runs.select_related("version__graph").defer("version__document").prefetch_related(effects, "waits")


def entries(snapshot: Snapshot, rows: Sequence[GraphRun | CommandUse], *, for_editor: bool) -> list[Entry]:
    scope, found = Scope(snapshot, "reward"), []
    ends = role_ends(snapshot.server.pk, (row for row in rows if isinstance(row, GraphRun)))
    options = [_options_of(row) if for_editor and not row.anonymous else [] for row in rows]
    words = ReadingWords(snapshot, (each for some in options for each in some))
    for row, given in zip(rows, options, strict=True):
        withheld, shown = _why_withheld(row, for_editor), [words.option(each) for each in given]
        who = _("A member") if withheld else row.member_name
        if isinstance(row, CommandUse):
            event = f"{event_in_words(COMMAND_USED, who, {})} /{row.command_name}"
            result = _result_of_use(row, snapshot, names_their_roles=not withheld)
            found.append(Entry(row.at, event, row.graph, [result], shown, withheld, use=row))
        else:
            paths = [] if withheld else paths_in(graph_in(row.version), row.path[:MAX_LISTED], scope)
            results = results_of(row, scope, ends, shows_text=not withheld, shows_values=for_editor)
            found.append(
                Entry(row.at, _event_of(row, who), row.version.graph, results, shown, withheld, row, paths=paths)
            )
    return found


def runs_in_words(server: Server, member: str, *, limit: int = 10) -> str:
    """A member's latest runs and refusals, each with its paths and the outcome of its effects, or why there are none.

    It goes into conversations that the whole team reads, so it leaves out what only editors may see.
    """
    search, lines = Search(server, member), []
    for entry in page_of(search, limit).entries:
        place = f" “{entry.graph.title}”," if entry.graph else ""
        lines += [
            f"- {entry.at:%Y-%m-%d %H:%M} UTC,{place} {entry.event}: {'; '.join(map(_path_in_words, entry.paths))}"
        ]
        results = [
            " ".join(filter(None, [f"{each.text}: {each.state}.", each.why, each.ending])) for each in entry.results
        ]
        lines += [f"  - {line}" for line in results or [_("No action was reached.")]]
    causes = what_stops_runs(search)
    return "\n".join([*(lines or why_nothing_was_found(search, is_stopped=bool(causes))), *causes])


def _path_in_words(path: Path) -> str:
    start = [_("from [%(card)s]") % {"card": path.branches_from.card}] if path.branches_from else []
    return " → ".join([*start, *(f"{stop.name} [{stop.card}] {stop.answer}".strip() for stop in path.stops)])


def _event_of(run: GraphRun, who: str) -> str:
    event, saved = event_in_words(run.event, who, run.values), run.version.graph
    if not saved.is_command:
        return event
    return f"{event} {saved.title}" if run.event == COMMAND_USED else f"{event} ({saved.title})"


def _options_of(row: GraphRun | CommandUse) -> list[Json]:
    """What the member gave: a command's options, a form's answers, or their choices from a menu."""
    if isinstance(row, CommandUse):
        return list(row.options)
    if row.event == COMMAND_USED:
        names = [*row.version.graph.variables, *row.values]
    elif row.event == FORM_SUBMITTED:
        forms = runner.compiled(graph_in(row.version)).triggers[FORM_SUBMITTED]
        names = [name for form in forms for name in form.own_names()]
    else:
        names = ["choices"] if row.event == MENU_CHOSEN else []
    return kept_options(loaded_event_values({name: row.values[name] for name in names if name in row.values}))


def _why_withheld(row: GraphRun | CommandUse, for_editor: bool) -> str:
    if row.anonymous:
        return _("This command keeps no record of who used it or what they typed.")
    has_options = isinstance(row, GraphRun) and row.event == COMMAND_USED and row.values
    if (row.confidential or has_options) and not for_editor:
        return _("Only those who may edit this server see who used it and what they typed.")
    return ""


def _result_of_use(use: CommandUse, snapshot: Snapshot, *, names_their_roles: bool) -> Result:
    if use.outcome == Outcome.ANSWERED:
        return Result("", _("gets the command's reply"), _("Done"), "success")
    reasons: dict[str, str] = {
        Outcome.BLOCKED_ROLE: _("they have a role that is blocked from this command"),
        Outcome.MISSING_ROLE: _("they have none of the roles that this command needs"),
        Outcome.COOLDOWN: _("the command's cooldown had not ended"),
        Outcome.UNREADABLE_OPTION: _("a date or a duration that they typed could not be read"),
    }
    roles = ", ".join(map(snapshot.role_name, use.role_ids)) if names_their_roles else ""
    return Result("", reasons[use.outcome] + (f" ({roles})" if roles else ""), _("Refused"), "warning")
