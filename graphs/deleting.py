"""Deleting a graph ends its waits. A role that one of them would have taken away must still go."""

from datetime import timedelta

from django.db import transaction

from graphs import runs, timed_roles
from graphs.backlog import loaded_values
from graphs.effects import AddRole, RemoveRole
from graphs.events import Event
from graphs.models import SavedGraph, Waiting
from tomori.discord.events import Member


@transaction.atomic
def delete_graph(saved: SavedGraph) -> None:
    for waiting in Waiting.objects.filter(run__version__graph=saved).select_related("run__server", "run__version"):
        for role_id, seconds in _roles_taken_after(waiting).items():
            until = waiting.due_at + timedelta(seconds=seconds)
            timed_roles.end_by(saved.server, waiting.run.account_id, role_id, until)
    saved.delete()


def _roles_taken_after(waiting: Waiting) -> dict[int, int]:
    """Each with how many seconds after the wait it goes. One that a later card would give back is not among them."""
    run, taken = waiting.run, dict[int, int]()
    if row := run.server.members.filter(account_id=run.account_id).first():
        event = Event(run.event, Member.from_row(row), loaded_values(run.values), run.channel_id, run.message_id)
        for step in runs.steps_after(run, waiting.card, event):
            for effect in step.effects:
                if isinstance(effect, RemoveRole):
                    taken.setdefault(effect.role, step.after_seconds)
                elif isinstance(effect, AddRole):
                    taken.pop(effect.role, None)
    return taken
