"""Deleting a graph ends its waits. A role that one of them would have taken away must still go."""

from datetime import datetime

from django.db import transaction

from graphs.engine import runner
from graphs.engine.planning import with_waits
from graphs.language.effects import AddRole, RemoveRole
from graphs.models import SavedGraph, Waiting
from graphs.runtime import panels, timed_roles
from graphs.runtime.live_graphs import graph_in
from graphs.runtime.run_state import loaded_iteration, progress_of
from graphs.runtime.runs import facts_for
from graphs.runtime.timers import event_of
from tomori.servers.configuration import Configuration, lock_server


@transaction.atomic
def delete_graph(saved: SavedGraph) -> None:
    configuration = lock_server(saved.server_id)
    for waiting in Waiting.objects.filter(run__version__graph=saved).select_related("run__server", "run__version"):
        for (account_id, role_id), until in _roles_taken_after(configuration, waiting).items():
            timed_roles.end_by(saved.server, account_id, role_id, until)
    panels.take_down_all(saved.pk, configuration)
    saved.delete()


def _roles_taken_after(configuration: Configuration, waiting: Waiting) -> dict[tuple[int, int], datetime]:
    """By account and role, when it goes. One that a later card would give back is not among them."""
    run, taken = waiting.run, dict[tuple[int, int], datetime]()
    if run.in_shadow or (event := event_of(run)) is None:
        return taken
    graph, progress, facts = (
        graph_in(run.version),
        progress_of(run),
        facts_for(configuration, run.version, event, waiting.due_at),
    )
    first = runner.resume(graph, waiting.card, loaded_iteration(waiting.iteration), event, facts, progress)
    for trace in with_waits(graph, event, first, progress):
        for ran in () if trace.has_failed else trace.path:
            account_id = (ran.who or event.member).id
            for effect in ran.effects:
                if isinstance(effect, RemoveRole):
                    taken.setdefault((account_id, effect.role), trace.facts.now)
                elif isinstance(effect, AddRole):
                    taken.pop((account_id, effect.role), None)
    return taken
