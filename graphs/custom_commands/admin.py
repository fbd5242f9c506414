from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from graphs.custom_commands.editing import remove
from graphs.custom_commands.models import CustomCommand, LastUse, Registration
from tomori.web.admin import RecordAdmin


@admin.register(CustomCommand)
class CustomCommandAdmin(RecordAdmin):
    list_display = ["name", "server", "mode", "enabled", "private", "cooldown_seconds"]
    list_filter = ["enabled", "private"]
    list_select_related = ["server"]
    search_fields = ["name", "description", "server__name"]

    def delete_model(self, request: HttpRequest, command: Any) -> None:
        remove(command)

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        for command in queryset:
            self.delete_model(request, command)


@admin.register(LastUse)
class LastUseAdmin(RecordAdmin):
    # Who used a command is only for those who may edit its server.
    exclude = ["account_id"]
    list_display = ["command", "at"]
    list_select_related = ["command"]
    search_fields = ["command__name"]


@admin.register(Registration)
class RegistrationAdmin(RecordAdmin):
    list_display = ["server", "effect__state", "effect__error"]
    list_filter = ["effect__state"]
    list_select_related = ["server", "effect"]
    search_fields = ["server__name"]
