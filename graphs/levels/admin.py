from typing import Any

from django.contrib import admin

from graphs.levels.models import LevelSettings, MemberXp, PaidMessage
from tomori.admin import RecordAdmin


@admin.register(LevelSettings)
class LevelSettingsAdmin(admin.ModelAdmin[Any]):
    list_display = ["server", "enabled", "xp_min", "xp_max", "cooldown_seconds"]
    list_filter = ["enabled"]
    search_fields = ["server__name", "=server__id"]
    autocomplete_fields = ["server"]


@admin.register(MemberXp)
class MemberXpAdmin(RecordAdmin):
    list_display = ["server", "account_id", "xp", "earned_at"]
    search_fields = ["server__name", "=account_id"]


@admin.register(PaidMessage)
class PaidMessageAdmin(RecordAdmin):
    list_display = ["id", "at"]
    search_fields = ["=id"]
