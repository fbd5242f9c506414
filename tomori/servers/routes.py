from django.urls import path
from django.utils.translation import gettext_lazy as _

from tomori.servers import api as endpoints
from tomori.servers import views
from tomori.web.pages import MenuItem

pages = [
    path("teams/<slug:slug>/", views.servers, name="team"),
    path("teams/<slug:slug>/claim/<int:server_id>/", views.claim, name="claim_server"),
    path("servers/<int:server_id>/", views.server, name="server"),
    path("servers/<int:server_id>/release/", views.release, name="release_server"),
]

api = [
    path("servers/", endpoints.ServersView.as_view()),
    path("servers/<int:server_id>/", endpoints.ServerView.as_view()),
    path("servers/<int:server_id>/members/", endpoints.MembersView.as_view()),
]

server_menu = [MenuItem(_("Home"), "server", icon="house", order=0)]
team_menu = [MenuItem(_("Servers"), "team", icon="layout-grid", order=10)]
