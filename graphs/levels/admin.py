from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from graphs.levels import models
from graphs.levels.ranks import delete_xp, drop_bands
from tomori.web.admin import FixedKeyAdmin, RecordAdmin


@admin.register(models.LevelSettings)
class LevelSettingsAdmin(FixedKeyAdmin):
    list_display = ["server", "enabled", "xp_min", "xp_max", "cooldown_seconds", "announce"]
    list_filter = ["enabled", "announce"]
    search_fields = ["server__name", "=server__id"]
    autocomplete_fields = ["server"]
    # The dashboard checks these against the server's roles and channels.
    readonly_fields = [
        "role_multipliers",
        "channel_multipliers",
        "no_xp_roles",
        "no_xp_channels",
        "secret_roles",
        "curve_coefficients",
        "curve_rounding",
        "max_level",
    ]


@admin.register(models.MemberXp)
class MemberXpAdmin(RecordAdmin):
    list_display = ["server", "account_id", "xp"]
    search_fields = ["server__name", "=account_id"]

    def delete_model(self, request: HttpRequest, obj: models.MemberXp) -> None:
        delete_xp(models.MemberXp.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[models.MemberXp]) -> None:
        delete_xp(queryset)


@admin.register(models.XpBand)
class XpBandAdmin(RecordAdmin):
    list_display = ["server", "period", "start", "members"]
    search_fields = ["server__name"]

    def delete_model(self, request: HttpRequest, obj: models.XpBand) -> None:
        drop_bands(obj.server_id)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[models.XpBand]) -> None:
        """A server's bands are of use only together."""
        for server_id in set(queryset.values_list("server", flat=True)):
            drop_bands(server_id)


@admin.register(models.PaidEvent)
class PaidEventAdmin(RecordAdmin):
    list_display = ["id", "at"]
    search_fields = ["=id"]


@admin.register(models.CatchUp)
class CatchUpAdmin(RecordAdmin):
    list_display = ["server", "since", "until", "attempts"]
    search_fields = ["server__name"]


@admin.register(models.DailyXp)
class DailyXpAdmin(RecordAdmin):
    list_display = ["server", "day", "account_id", "xp", "level_ups"]
    list_filter = ["day"]
    search_fields = ["server__name", "=account_id"]


@admin.register(models.RankCardStyle)
class RankCardStyleAdmin(RecordAdmin):
    list_display = ["server", "theme", "color", "members_choose_color"]
    search_fields = ["server__name"]


@admin.register(models.RankCardColor)
class RankCardColorAdmin(RecordAdmin):
    list_display = ["account_id", "color"]
    search_fields = ["=account_id"]


@admin.register(models.WordleResult)
class WordleResultAdmin(RecordAdmin):
    list_display = ["server", "account_id", "puzzle", "guesses"]
    list_filter = ["guesses"]
    search_fields = ["server__name", "=account_id", "=puzzle"]


@admin.register(models.WordleStreak)
class WordleStreakAdmin(RecordAdmin):
    list_display = ["server", "channel_id", "days", "puzzle", "at"]
    search_fields = ["server__name", "=channel_id"]


@admin.register(models.RoleSync)
class RoleSyncAdmin(RecordAdmin):
    list_display = ["server", "started_at", "state", "total", "changed", "failed"]
    list_filter = ["state"]
    search_fields = ["server__name"]


@admin.register(models.XpImport)
class XpImportAdmin(RecordAdmin):
    list_display = ["server", "file_name", "created_at", "state", "mode", "members"]
    list_filter = ["state", "mode"]
    search_fields = ["server__name", "file_name"]


@admin.register(models.ImportedXp)
class ImportedXpAdmin(RecordAdmin):
    list_display = ["source", "account_id", "xp", "xp_before"]
    search_fields = ["source__file_name", "=account_id"]
