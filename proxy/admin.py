"""Staff see how the wait window is doing, but no text, and not who belongs to which account."""

from django.contrib import admin

from proxy.models import Hold, Lookup, Repost, System, SystemMember
from tomori.web.admin import RecordAdmin


@admin.register(System)
class SystemAdmin(RecordAdmin):
    list_display = fields = ("id",)
    search_fields = ["id", "=accounts__id"]


@admin.register(SystemMember)
class SystemMemberAdmin(RecordAdmin):
    list_display = fields = ("id", "system")
    search_fields = ["id", "system__id"]


@admin.register(Hold)
class HoldAdmin(RecordAdmin):
    list_display = fields = ("id", "channel_id", "state", "due_at")
    list_filter = ["state"]
    search_fields = ["=id", "=channel_id"]


@admin.register(Lookup)
class LookupAdmin(RecordAdmin):
    list_display = fields = ("id", "channel_id", "attempts", "due_at", "give_up_at")
    search_fields = ["=id", "=channel_id"]


@admin.register(Repost)
class RepostAdmin(RecordAdmin):
    list_display = fields = ("id", "line_id", "channel_id", "deleted", "created_at")
    list_filter = ["deleted"]
    search_fields = ["=id", "=line_id", "=channel_id"]
