"""The script that gives pages their translations."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_cache_control
from django.views.i18n import JavaScriptCatalog

A_YEAR = 365 * 24 * 3600


def translations_url() -> str:
    return reverse("translations", query={"language": translation.get_language(), "version": settings.STATIC_VERSION})


@login_not_required
def translations(request: HttpRequest) -> HttpResponseBase:
    """Browsers keep it only under an address that names its language and this release's files."""
    language = request.GET.get("language", "")
    if language not in dict(settings.LANGUAGES) or request.GET.get("version") != settings.STATIC_VERSION:
        return JavaScriptCatalog.as_view()(request)
    with translation.override(language):
        response = JavaScriptCatalog.as_view()(request)
    response["Content-Language"] = language
    patch_cache_control(response, private=True, max_age=A_YEAR, immutable=True)
    return response
