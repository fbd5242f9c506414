from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from graphs.models import (
    AlertChannel,
    Backlog,
    CardCount,
    CommandUse,
    FailuresSeen,
    GraphRun,
    GraphVersion,
    HeldEvent,
    MemberReadings,
    Panel,
    Passage,
    PostedMessage,
    RunEffect,
    SavedGraph,
    Schedule,
    StoredValue,
    TimedRole,
    ValueDefinition,
    Waiting,
    Webhook,
)
from graphs.runtime.anonymity import CONFIDENTIAL, CONFIDENTIAL_USE
from graphs.runtime.deleting import delete_graph
from tomori.web.admin import RecordAdmin


@admin.register(SavedGraph)
class SavedGraphAdmin(RecordAdmin):
    list_display = ["server", "kind", "name", "version"]
    list_filter = ["kind"]
    search_fields = ["server__name", "=server__id", "name"]

    def delete_model(self, request: HttpRequest, saved: SavedGraph) -> None:
        delete_graph(saved)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[SavedGraph]) -> None:
        for saved in queryset:
            delete_graph(saved)


@admin.register(GraphVersion)
class GraphVersionAdmin(RecordAdmin):
    list_display = ["graph", "number", "author", "note", "created_at"]
    list_filter = ["graph__kind"]
    list_select_related = ["graph__server", "author"]
    search_fields = ["graph__server__name", "author__username", "note"]


def _open_runs() -> QuerySet[GraphRun]:
    """Who used a command with options, and what they typed, is only for those who may edit the server."""
    return GraphRun.objects.exclude(CONFIDENTIAL)


class PartOfRunAdmin(RecordAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(run__in=_open_runs())


@admin.register(Backlog)
class BacklogAdmin(RecordAdmin):
    list_display = ["server", "member_name", "actions_left"]
    list_select_related = ["server"]
    search_fields = ["server__name", "member_name"]


@admin.register(GraphRun)
class GraphRunAdmin(RecordAdmin):
    list_display = ["at", "server", "member_name", "event"]
    list_filter = ["event"]
    search_fields = ["server__name", "member_name", "=account_id"]
    # They hold stored values, which are only for those who may edit the server.
    exclude = ["own_readings", "readings"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return _open_runs()


@admin.register(RunEffect)
class RunEffectAdmin(PartOfRunAdmin):
    list_display = ["run", "card", "kind", "delivery", "skipped"]
    list_filter = ["kind", "skipped"]
    list_select_related = ["run", "delivery"]
    search_fields = ["run__member_name", "run__server__name"]


@admin.register(MemberReadings)
class MemberReadingsAdmin(PartOfRunAdmin):
    list_display = ["run"]
    search_fields = ["run__server__name"]
    exclude = ["account_id", "readings"]


@admin.register(CardCount)
class CardCountAdmin(RecordAdmin):
    list_display = ["graph", "card", "day", "ran", "failed"]
    list_filter = ["day"]
    list_select_related = ["graph__server"]
    search_fields = ["graph__server__name"]


@admin.register(CommandUse)
class CommandUseAdmin(RecordAdmin):
    list_display = ["at", "server", "member_name", "command_name", "outcome", "times"]
    list_filter = ["outcome"]
    search_fields = ["server__name", "member_name", "=account_id", "command_name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return CommandUse.objects.exclude(CONFIDENTIAL_USE)


@admin.register(FailuresSeen)
class FailuresSeenAdmin(RecordAdmin):
    list_display = ["server", "user", "until"]
    search_fields = ["server__name", "user__username"]


@admin.register(AlertChannel)
class AlertChannelAdmin(RecordAdmin):
    list_display = ["server", "channel_id", "reported_until"]
    search_fields = ["server__name"]


@admin.register(Waiting)
class WaitingAdmin(PartOfRunAdmin):
    list_display = ["run", "card", "due_at"]
    list_filter = ["due_at"]
    search_fields = ["run__member_name", "run__server__name"]


@admin.register(TimedRole)
class TimedRoleAdmin(RecordAdmin):
    list_display = ["server", "account_id", "role_id", "until", "ended"]
    list_filter = ["ended"]
    search_fields = ["server__name", "=account_id", "=role_id"]


@admin.register(Passage)
class PassageAdmin(RecordAdmin):
    list_display = ["graph", "account_id"]
    list_filter = ["graph__kind"]
    list_select_related = ["graph__server"]
    search_fields = ["graph__server__name", "=account_id"]


@admin.register(ValueDefinition)
class ValueDefinitionAdmin(RecordAdmin):
    list_display = ["server", "name", "type"]
    list_filter = ["type"]
    search_fields = ["server__name", "name"]


@admin.register(StoredValue)
class StoredValueAdmin(RecordAdmin):
    """What members typed may be in a value, and that is only for those who may edit the server."""

    list_display = ["definition", "account_id", "expires_at"]
    list_filter = ["definition__type"]
    search_fields = ["definition__server__name", "definition__name", "=account_id"]
    exclude = ["value", "number", "speaker"]


@admin.register(Schedule)
class ScheduleAdmin(RecordAdmin):
    list_display = ["graph", "cron", "due_in", "due_at"]
    list_filter = ["due_at"]
    list_select_related = ["graph__server"]
    search_fields = ["server__name"]


@admin.register(PostedMessage)
class PostedMessageAdmin(RecordAdmin):
    list_display = ["id", "graph", "created_at"]
    list_filter = ["is_private"]
    list_select_related = ["graph__server"]
    search_fields = ["graph__server__name"]
    exclude = ["addressee", "menu"]


@admin.register(Panel)
class PanelAdmin(RecordAdmin):
    list_display = ["graph", "card", "posted_at", "is_stale"]
    list_filter = ["is_stale"]
    list_select_related = ["graph__server"]
    search_fields = ["server__name"]


@admin.register(Webhook)
class WebhookAdmin(RecordAdmin):
    list_display = ["graph", "card", "window_began_at"]
    list_filter = ["window_began_at"]
    list_select_related = ["graph__server"]
    search_fields = ["graph__server__name"]
    exclude = ["secret_hash"]


@admin.register(HeldEvent)
class HeldEventAdmin(RecordAdmin):
    list_display = ["key", "server", "due_at"]
    list_filter = ["due_at"]
    search_fields = ["server__name"]
    exclude = ["event"]
