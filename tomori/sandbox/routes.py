from django.urls import path
from django.utils.translation import gettext_lazy as _

from tomori.sandbox import api as endpoints
from tomori.sandbox import setup_api, views
from tomori.web.pages import MenuItem

SETUP = "servers/<int:server_id>/sandbox-setup/"

pages = [
    path("servers/<int:server_id>/sandbox/", views.chat, name="sandbox"),
    path("teams/<slug:slug>/add-sandbox/", views.add, name="add_sandbox"),
]

api = [
    path("servers/<int:server_id>/sandbox/", endpoints.StateView.as_view()),
    path("servers/<int:server_id>/sandbox/messages/", endpoints.MessagesView.as_view()),
    path("servers/<int:server_id>/sandbox/picture/", endpoints.PictureView.as_view()),
    path("servers/<int:server_id>/sandbox/edit/", endpoints.EditView.as_view()),
    path("servers/<int:server_id>/sandbox/delete/", endpoints.DeleteView.as_view()),
    path("servers/<int:server_id>/sandbox/reactions/", endpoints.ReactionsView.as_view()),
    path("servers/<int:server_id>/sandbox/components/", endpoints.ComponentsView.as_view()),
    path("servers/<int:server_id>/sandbox/forms/", endpoints.FormsView.as_view()),
    path("servers/<int:server_id>/sandbox/voice/", endpoints.VoiceView.as_view()),
    path("servers/<int:server_id>/sandbox/cross/", endpoints.CrossView.as_view()),
    path("servers/<int:server_id>/sandbox/commands/", endpoints.CommandsView.as_view()),
    path("servers/<int:server_id>/sandbox/people/", endpoints.PeopleView.as_view()),
    path("servers/<int:server_id>/sandbox/voice-switches/", endpoints.VoiceSwitchesView.as_view()),
    path(SETUP, setup_api.SetupView.as_view()),
    path(f"{SETUP}roles/", setup_api.AddRoleView.as_view()),
    path(f"{SETUP}channels/", setup_api.AddChannelView.as_view()),
    path(f"{SETUP}people/", setup_api.AddPersonView.as_view()),
    path(f"{SETUP}delete-role/", setup_api.DeleteRoleView.as_view()),
    path(f"{SETUP}delete-channel/", setup_api.DeleteChannelView.as_view()),
    path(f"{SETUP}afk-channel/", setup_api.AfkChannelView.as_view()),
    path(f"{SETUP}member-role/", setup_api.MemberRoleView.as_view()),
    path(f"{SETUP}copy/", setup_api.CopyView.as_view()),
]

server_menu = [MenuItem(_("Sandbox chat"), "sandbox", icon="flask-conical", order=90, sandbox_only=True)]
