"""A server's time zone, and when its schedules come next."""

from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from graphs.document.fields import BadValue
from graphs.document.graph import Json
from graphs.document.schedules import CronField, TimezoneField, next_time, schedule_in_words
from graphs.document.scope import Scope
from graphs.editor.value_listing import graph_link
from graphs.models import Schedule
from graphs.runtime.schedules import follow_timezone
from tomori.servers.models import Server

TIMES_SHOWN = 3


def describe_time(server: Server) -> Json:
    schedules = Schedule.objects.filter(server=server).select_related("graph__command").order_by("due_at", "pk")
    return {
        "timezone": server.timezone,
        "schedules": [
            {
                "id": each.pk,
                "graph": graph_link(each.graph),
                "when": schedule_in_words(each.cron),
                "timezone": each.due_in,
                "due_at": each.due_at,
            }
            for each in schedules
        ],
    }


@transaction.atomic
def set_timezone(server: Server, name: str) -> None:
    Server.objects.filter(pk=server.pk).update(timezone=name)
    follow_timezone(server.pk)


def next_times(cron: str, zone_name: str, scope: Scope) -> Json:
    """There are none for fields that cannot be read. Validation says why."""
    try:
        cron = CronField("").clean(cron, scope)
        zone_name = TimezoneField("").clean(zone_name or scope.snapshot.server.timezone, scope)
    except BadValue:
        return {"when": "", "timezone": "", "times": []}
    times = [timezone.now()]
    for _each in range(TIMES_SHOWN):
        times.append(next_time(cron, ZoneInfo(zone_name), times[-1]))
    return {"when": schedule_in_words(cron), "timezone": zone_name, "times": times[1:]}
