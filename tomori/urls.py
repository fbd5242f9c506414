"""Each app's `routes.py` offers `pages`, `api` and `websockets`."""

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularJSONAPIView

from tomori.core.offers import collect
from tomori.web.translations import translations

admin.autodiscover()

urlpatterns = [
    *collect("routes", "pages"),
    path("api/v1/", include(collect("routes", "api"))),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view(), name="api_schema"),
    path("translations.js", translations, name="translations"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("admin/", admin.site.urls),
]
