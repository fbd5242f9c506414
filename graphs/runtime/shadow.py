"""What going live does with "once" counts, timed roles and panels, and what it finds waiting."""

from dataclasses import dataclass

from django.utils import timezone

from graphs.models import Panel, Passage, TimedRole, Waiting
from graphs.runtime.timed_roles import restart_withheld
from tomori.servers.models import Server


@dataclass(frozen=True)
class Outstanding:
    panels: int
    overdue_roles: int
    waits: int
    passages: int


def outstanding_in(server: Server) -> Outstanding:
    return Outstanding(
        Panel.objects.filter(server=server, is_in_graph=True, graph__enabled=True, message_id=None).count(),
        TimedRole.objects.filter(server=server, ended=False, until__lte=timezone.now()).count(),
        Waiting.objects.filter(run__server=server, run__in_shadow=True).count(),
        Passage.objects.filter(graph__server=server).exclude(shadow_cards={}).count(),
    )


def leave_shadow(server: Server) -> None:
    """The caller holds the server's lock."""
    Passage.objects.filter(graph__server=server).exclude(shadow_cards={}).update(shadow_cards={})
    restart_withheld(TimedRole.objects.filter(server=server))
    Panel.objects.filter(server=server).update(is_stale=True)
