from django.urls import path
from django.utils.translation import gettext_lazy as _

from tomori.discord import views
from tomori.web.pages import MenuItem

pages = [
    path("teams/<slug:slug>/discord/", views.connect, name="connect_discord"),
    path("teams/<slug:slug>/discord/token/", views.token, name="bot_token"),
]

team_menu = [MenuItem(_("Connect Discord"), "connect_discord", icon="plug", order=90)]
