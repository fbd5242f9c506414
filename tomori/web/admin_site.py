from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _


class AdminSite(admin.AdminSite):
    site_header = _("Tomori administration")
    site_title = "Tomori"

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        """Staff use the one sign-in page, which is throttled."""
        if request.user.is_authenticated:
            raise PermissionDenied
        return redirect_to_login(request.GET.get("next", "/admin/"))

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        # allauth's tables stay empty here, and its admin would offer a place to show secrets.
        if admin_class is None or not admin_class.__module__.startswith("allauth."):
            # This site is loaded before any model is.
            from tomori.saving.model_admin import MergingAdmin

            plain = admin_class or admin.ModelAdmin
            merging = type(plain.__name__, (MergingAdmin, plain), {"__module__": plain.__module__})
            super().register(model_or_iterable, merging, **options)
