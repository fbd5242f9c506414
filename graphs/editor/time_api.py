from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.editor.server_time import describe_time, next_times, set_timezone
from graphs.editor.shapes import GraphLink
from graphs.editor.tools_api import OneGraph
from graphs.runtime.versions import scope_of
from tomori.saving.api import MergingView
from tomori.servers.access import editable_server_for, server_for
from tomori.servers.configuration import lock_server
from tomori.servers.timezones import timezone_named, validate_timezone
from tomori.web.api import Shape


class DueSchedule(Shape):
    id = serializers.IntegerField()
    graph = GraphLink()
    when = serializers.CharField(help_text="In words.")
    timezone = serializers.CharField()
    due_at = serializers.DateTimeField()


class ServerTime(Shape):
    timezone = serializers.CharField(required=False, max_length=64, help_text="Such as Europe/Paris.")
    schedules = DueSchedule(many=True, read_only=True)

    def validate_timezone(self, text: str) -> str:
        validate_timezone(name := timezone_named(text))
        return name


class ServerTimeView(MergingView):
    @extend_schema(responses=ServerTime)
    def get(self, request: Request, server_id: int) -> Response:
        return Response(ServerTime(describe_time(server_for(self.user, server_id))).data)

    @extend_schema(request=ServerTime, responses=ServerTime)
    @transaction.atomic
    def patch(self, request: Request, server_id: int) -> Response:
        """Schedules that have no time zone of their own move with it."""
        server = lock_server(editable_server_for(self.user, server_id).pk).server
        before = {"timezone": server.timezone}
        after = before | self.read(ServerTime, self.merged_data(before))
        set_timezone(server, after["timezone"])
        self.record_author(before, after)
        return self.get(request, server_id)


class TypedSchedule(Shape):
    cron = serializers.CharField(default="", allow_blank=True)
    timezone = serializers.CharField(default="", allow_blank=True, help_text="Empty means the server's.")


class NextTimes(Shape):
    when = serializers.CharField(help_text="In words.")
    timezone = serializers.CharField()
    times = serializers.ListField(child=serializers.DateTimeField(), help_text="Empty if it cannot be read.")


class NextTimesView(OneGraph):
    @extend_schema(parameters=[TypedSchedule], responses=NextTimes)
    def get(self, request: Request, graph_id: int) -> Response:
        """When a Schedule card with these fields would fire."""
        scope, asked = scope_of(self.saved), self.query(TypedSchedule)
        return Response(NextTimes(next_times(asked["cron"], asked["timezone"], scope)).data)
