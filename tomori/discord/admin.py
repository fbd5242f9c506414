from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from tomori.admin import RecordAdmin
from tomori.discord.models import BotStatus, Effect


@admin.register(Effect)
class EffectAdmin(RecordAdmin):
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
