"""What a change to a graph would mean for the server's real members. Nothing is stored or sent."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from graphs.document.graph import Graph
from graphs.document.problems import blocking
from graphs.editor.replaying import Replay, replay_last_week
from graphs.engine.cleaning import runnable_part
from graphs.engine.diff import compare
from graphs.engine.validation import find_problems
from graphs.models import SavedGraph
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.versions import scope_of
from tomori.core.offers import collect

# For each role.
MAX_NAMES = 1000


@dataclass(frozen=True)
class RoleImpact:
    role: str
    gives: bool
    count: int
    members: list[str]


@dataclass(frozen=True)
class RolesImpact:
    roles: list[RoleImpact] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The page that makes these changes.
    sync_url: str = ""


@dataclass(frozen=True)
class Impact:
    roles: list[RoleImpact] = field(default_factory=list)
    sync_url: str = ""
    events: Replay = field(default_factory=Replay)
    notes: list[str] = field(default_factory=list)

    @property
    def affects_anyone(self) -> bool:
        return bool(self.roles or self.events.differing)


def impact_of(saved: SavedGraph, *, graph: Graph | None = None, enabled: bool | None = None) -> Impact:
    """Of saving `graph`, or of switching the live one on or off."""
    scope, live = scope_of(saved), live_graph(saved)
    nothing, is_on = live.with_parts((), ()), saved.enabled if enabled is None else enabled
    if not (saved.enabled or is_on):
        return Impact(notes=[_("This graph is switched off, so nothing changes until it is switched on.")])
    before = runnable_part(live if saved.enabled else nothing, scope)
    after = runnable_part((live if graph is None else graph) if is_on else nothing, scope)
    if not compare(before, after):
        return Impact()
    if graph is not None and blocking(find_problems(graph, scope)):
        return Impact(notes=[_("This graph has problems, so it cannot be saved yet.")])
    found: list[RolesImpact] = [find(saved, before, after) for find in collect("impact", "role_changes")]
    return Impact(
        roles=[role for each in found for role in each.roles],
        sync_url=next((each.sync_url for each in found if each.roles), ""),
        events=replay_last_week(saved, before, after, scope),
        notes=[note for each in found for note in each.notes],
    )
