from django.contrib import admin
from django.http import HttpRequest

from tomori.installation.models import Installation
from tomori.web.admin import RecordAdmin


@admin.register(Installation)
class InstallationAdmin(RecordAdmin):
    list_display = ["__str__", "has_backup_passphrase", "restored_at"]

    @admin.display(boolean=True)
    def has_backup_passphrase(self, row: Installation) -> bool:
        return bool(row.locked_key)

    def has_delete_permission(self, request: HttpRequest, obj: Installation | None = None) -> bool:
        return False
