"""When each schedule of a live graph is next due. It is fired under the server's lock, so only one worker does."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from graphs.cards.schedule import OnSchedule
from graphs.document.graph import Graph
from graphs.document.schedules import next_time
from graphs.engine import runner
from graphs.models import SavedGraph, Schedule
from tomori.servers.configuration import lock_server
from tomori.servers.models import Server


def keep_schedules(saved: SavedGraph, graph: Graph, server: Server) -> None:
    """After a save. One that has not changed stays due when it was."""
    cards = runner.compiled(graph).cards.values()
    wanted = {(card.cron, card.timezone or "") for card in cards if isinstance(card, OnSchedule)}
    stored = {(each.cron, each.timezone): each.pk for each in Schedule.objects.filter(graph=saved)}
    Schedule.objects.filter(pk__in=[pk for key, pk in stored.items() if key not in wanted]).delete()
    for cron, zone in wanted - stored.keys():
        move_on(Schedule(server=server, graph=saved, cron=cron, timezone=zone), server, timezone.now())


def move_on(schedule: Schedule, server: Server, after: datetime) -> None:
    schedule.due_in = schedule.timezone or server.timezone
    schedule.due_at = next_time(schedule.cron, ZoneInfo(schedule.due_in), after)
    schedule.save()


def _in_an_earlier_zone() -> QuerySet[Schedule]:
    return Schedule.objects.filter(timezone="", due_at__gt=timezone.now()).exclude(due_in=F("server__timezone"))


def follow_timezone_changes() -> None:
    for server_id in set(_in_an_earlier_zone().values_list("server", flat=True)):
        follow_timezone(server_id)


@transaction.atomic
def follow_timezone(server_id: int) -> None:
    server = lock_server(server_id).server
    for schedule in _in_an_earlier_zone().filter(server=server_id):
        move_on(schedule, server, timezone.now())


def skip_missed_times() -> None:
    """After a restore. The installation that the backup came from may have fired them."""
    for schedule in Schedule.objects.filter(due_at__lte=timezone.now()).select_related("server"):
        move_on(schedule, schedule.server, timezone.now())
