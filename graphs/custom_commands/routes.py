from django.urls import path
from django.utils.translation import gettext_lazy as _

from graphs.custom_commands import api as endpoints
from graphs.custom_commands import views
from tomori.web.pages import MenuItem

ALL = "servers/<int:server_id>/commands/"
ONE = f"{ALL}<int:command_id>/"

pages = [
    path(ALL, views.commands, name="custom_commands"),
    path(f"{ALL}new/", views.new_command, name="new_custom_command"),
    path(ONE, views.command_settings, name="custom_command"),
    path(f"{ONE}graph/", views.command_graph, name="custom_command_graph"),
]

api = [
    path(ALL, endpoints.CommandsView.as_view()),
    path(f"{ALL}registration/", endpoints.RegistrationView.as_view()),
    path(ONE, endpoints.CommandView.as_view()),
    path(f"{ONE}duplicate/", endpoints.DuplicateView.as_view()),
]

server_menu = [MenuItem(_("Custom commands"), "custom_commands", icon="square-slash", order=40)]
