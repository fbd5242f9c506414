from django.urls import path
from django.utils.translation import gettext_lazy as _

from tomori.llm import api as endpoints
from tomori.llm import views
from tomori.web.pages import MenuItem

pages = [
    path("teams/<slug:slug>/model/", views.model_settings, name="model_settings"),
    path("teams/<slug:slug>/model/list/", views.models, name="list_models"),
    path("teams/<slug:slug>/usage/", views.usage, name="usage"),
]

api = [
    path("teams/<slug:slug>/usage/", endpoints.UsageView.as_view()),
    path("teams/<slug:slug>/usage/export/", endpoints.UsageExportView.as_view()),
]

team_menu = [
    MenuItem(_("Assistant model"), "model_settings", icon="sparkles", order=30),
    MenuItem(_("Usage"), "usage", icon="chart-column", order=40),
]
