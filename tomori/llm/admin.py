from typing import Any

from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery, Sum
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from tomori.llm.caps import missing_price
from tomori.llm.endpoints import platform_endpoint
from tomori.llm.models import CreditCap, LearnedQuirks, PlatformEndpoint, PlatformModel, TeamEndpoint, Usage
from tomori.llm.usage import this_month
from tomori.web.admin import RecordAdmin


@admin.register(PlatformEndpoint)
class PlatformEndpointAdmin(RecordAdmin):
    list_display = ["base_url", "model", "has_key"]
    search_fields = ["base_url", "model"]

    @admin.display(boolean=True)
    def has_key(self, row: PlatformEndpoint | TeamEndpoint) -> bool:
        return bool(row.key)


@admin.register(TeamEndpoint)
class TeamEndpointAdmin(PlatformEndpointAdmin):
    list_display = ["team", "base_url", "model", "has_key", "use_for_chat"]
    list_filter = ["use_for_chat"]
    search_fields = ["team__name", "base_url", "model"]


@admin.register(PlatformModel)
class PlatformModelAdmin(admin.ModelAdmin[Any]):
    list_display = ["name", "allowed", "input_price", "output_price"]
    list_editable = ["allowed", "input_price", "output_price"]
    list_filter = ["allowed"]
    search_fields = ["name"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """The model in use is the first to need a row. The prices start empty, so that none is free by oversight."""
        in_use, prices = platform_endpoint().model, {"input_price": None, "output_price": None}
        return prices | ({} if PlatformModel.objects.filter(name=in_use).exists() else {"name": in_use})


@admin.register(CreditCap)
class CreditCapAdmin(admin.ModelAdmin[Any]):
    list_display = ["team", "monthly_credits", "used_this_month"]
    autocomplete_fields = ["team"]
    search_fields = ["team__name", "team__slug"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[CreditCap]:
        used = this_month().filter(team=OuterRef("team")).values("team").annotate(total=Sum("credits")).values("total")
        return CreditCap.objects.select_related("team").annotate(used=Subquery(used))

    def save_model(self, request: HttpRequest, obj: CreditCap, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if problem := missing_price():
            self.message_user(request, problem, messages.WARNING)

    @admin.display(description=_("used this month"), ordering="used")
    def used_this_month(self, cap: Any) -> str:
        return f"{cap.used or 0:.4f}"


@admin.register(Usage)
class UsageAdmin(RecordAdmin):
    list_display = ["at", "team", "user", "feature", "model", "input_tokens", "output_tokens", "credits", "failed"]
    list_filter = ["feature", "payer", "estimated", "failed"]
    list_select_related = ["team", "user"]
    search_fields = ["team__name", "user__username", "model"]
    date_hierarchy = "at"


@admin.register(LearnedQuirks)
class LearnedQuirksAdmin(RecordAdmin):
    list_display = ["base_url", "model", "quirks", "learned_at"]
    search_fields = ["base_url", "model"]
