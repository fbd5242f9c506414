from django.contrib import admin

from graphs.models import GraphRun, GraphVersion, Passage, RunEffect, SavedGraph, TimedRole, Waiting
from tomori.admin import RecordAdmin


@admin.register(SavedGraph)
class SavedGraphAdmin(RecordAdmin):
    list_display = ["server", "kind", "name", "version"]
    list_filter = ["kind"]
    search_fields = ["server__name", "=server__id", "name"]


@admin.register(GraphVersion)
class GraphVersionAdmin(RecordAdmin):
    list_display = ["graph", "number", "author", "note", "created_at"]
    list_filter = ["graph__kind"]
    list_select_related = ["graph__server", "author"]
    search_fields = ["graph__server__name", "author__username", "note"]


@admin.register(GraphRun)
class GraphRunAdmin(RecordAdmin):
    list_display = ["at", "server", "member_name", "event"]
    list_filter = ["event"]
    search_fields = ["server__name", "member_name", "=account_id"]


@admin.register(RunEffect)
class RunEffectAdmin(RecordAdmin):
    list_display = ["run", "card", "kind", "delivery", "skipped"]
    list_filter = ["kind", "skipped"]
    list_select_related = ["run", "delivery"]
    search_fields = ["run__member_name", "run__server__name"]


@admin.register(Waiting)
class WaitingAdmin(RecordAdmin):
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
