from typing import Any

from django.contrib import admin
from django.http import HttpRequest


class RecordAdmin(admin.ModelAdmin[Any]):
    """For rows that Tomori writes by itself: staff search and read them, but do not add or edit."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class FixedKeyAdmin(admin.ModelAdmin[Any]):
    """For a model whose primary key is typed in. Saving it under another key would make a second row."""

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), *([obj._meta.pk.name] if obj else [])]
