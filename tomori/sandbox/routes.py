from django.urls import path
from django.utils.translation import gettext_lazy as _

from tomori.sandbox import api as endpoints
from tomori.sandbox import views
from tomori.web.pages import MenuItem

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
]

server_menu = [MenuItem(_("Sandbox chat"), "sandbox", icon="flask-conical", order=90, sandbox_only=True)]
