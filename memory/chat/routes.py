from django.urls import path
from django.utils.translation import gettext_lazy as _

from memory.chat import api as endpoints
from memory.chat import note_views, persona_views, views
from tomori.web.pages import MenuItem

pages = [
    path("servers/<int:server_id>/chat/", views.chat_settings, name="chat_settings"),
    path("servers/<int:server_id>/chat/blocks/<int:block_id>/remove/", views.unblock, name="unblock"),
    path(
        "servers/<int:server_id>/chat/channels/<int:choice_id>/remove/",
        views.remove_channel_persona,
        name="remove_channel_persona",
    ),
    path("servers/<int:server_id>/notes/", note_views.notes, name="server_notes"),
    path("servers/<int:server_id>/notes/<int:note_id>/", note_views.notes, name="server_note"),
    path("teams/<slug:slug>/personas/", persona_views.personas, name="personas"),
    path("teams/<slug:slug>/personas/new/", persona_views.persona, name="new_persona"),
    path("teams/<slug:slug>/personas/<int:persona_id>/", persona_views.persona, name="persona"),
]

api = [
    path("servers/<int:server_id>/chat/", endpoints.ChatView.as_view()),
    path("teams/<slug:slug>/personas/", endpoints.PersonasView.as_view()),
    path("teams/<slug:slug>/personas/<int:persona_id>/", endpoints.PersonaView.as_view()),
]

server_menu = [
    MenuItem(_("Chat"), "chat_settings", icon="message-circle", order=60),
    MenuItem(_("Server notes"), "server_notes", icon="notebook-pen", order=61),
]
team_menu = [MenuItem(_("Personas"), "personas", icon="drama", order=27)]
