from django.contrib import admin

from memory.chat.models import Allowance, Block, ChannelPersona, ChatSettings, Turn, UndoRecord
from tomori.web.admin import RecordAdmin


@admin.register(ChatSettings)
class ChatSettingsAdmin(RecordAdmin):
    list_display = ("server", "enabled", "persona", "cooldown_seconds", "daily_quota")
    list_select_related = ["server", "persona"]
    list_filter = ["enabled"]
    search_fields = ["server__name"]


@admin.register(ChannelPersona)
class ChannelPersonaAdmin(RecordAdmin):
    list_display = ("server", "channel_id", "persona")
    list_select_related = ["server", "persona"]
    search_fields = ["server__name", "=channel_id"]


@admin.register(Block)
class BlockAdmin(RecordAdmin):
    list_display = fields = ("server", "account_id", "name", "created_at")
    search_fields = ["server__name", "=account_id", "name"]


@admin.register(Allowance)
class AllowanceAdmin(RecordAdmin):
    list_display = fields = ("day", "used", "last_used_at")
    list_filter = ["day", "told_of_quota"]
    search_fields = ["=fingerprint"]


@admin.register(Turn)
class TurnAdmin(RecordAdmin):
    list_display = ("created_at", "server", "channel_id", "state", "error")
    fields = (*list_display, "message_id", "attempts", "interruptions", "lease_until")
    list_select_related = ["server"]
    list_filter = ["state"]
    search_fields = ["server__name", "=channel_id", "=message_id", "=line_id"]


@admin.register(UndoRecord)
class UndoRecordAdmin(RecordAdmin):
    list_display = fields = ("row", "created_at", "is_undone")
    search_fields = ["=account_id"]
