from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from tomori.discord.models import BotProcess, BotStatus, BotToken, OutboxItem, ProvisionalId, Shard
from tomori.web.admin import RecordAdmin


@admin.register(OutboxItem)
class OutboxItemAdmin(RecordAdmin):
    list_display = ["id", "kind", "server", "account_id", "state", "attempts", "error_code", "created_at"]
    list_filter = ["state", "kind", "error_code"]
    list_select_related = ["server"]
    search_fields = ["key", "=account_id", "server__name"]
    # A payload can hold what the bot said to someone in private.
    exclude = ["payload"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).exclude(confidential=True, settled_at=None)


@admin.register(BotStatus)
class BotStatusAdmin(RecordAdmin):
    list_display = ["bot_name", "state", "is_sandbox", "heard_at"]
    list_filter = ["state"]
    search_fields = ["bot_name"]


@admin.register(BotToken)
class BotTokenAdmin(RecordAdmin):
    list_display = ["application_name", "application_id", "saved_at"]
    list_filter = ["saved_at"]
    search_fields = ["application_name"]
    exclude = ["token"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only the operator removes it, under Connect Discord."""
        return False


@admin.register(BotProcess)
class BotProcessAdmin(RecordAdmin):
    list_display = ["name", "is_sandbox", "lease_until", "queue_seconds"]
    list_filter = ["is_sandbox"]
    search_fields = ["name"]


@admin.register(Shard)
class ShardAdmin(RecordAdmin):
    list_display = ["number", "is_sandbox", "owner"]
    list_filter = ["is_sandbox"]
    list_select_related = ["owner"]
    search_fields = ["owner__name"]


@admin.register(ProvisionalId)
class ProvisionalIdAdmin(RecordAdmin):
    list_display = ["id", "server", "discord_id", "is_thread", "created_at"]
    list_filter = ["is_thread"]
    search_fields = ["server__name", "=discord_id"]
