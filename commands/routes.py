from django.urls import path
from django.utils.translation import gettext_lazy as _

from commands import api as endpoints
from commands import views
from commands.mcp import views as mcp_views
from tomori.web.pages import MenuItem

pages = [
    path("teams/<slug:slug>/agents/", views.builder, name="agent_builder"),
    path("teams/<slug:slug>/agents/new/", views.edit_agent, name="new_agent"),
    path("teams/<slug:slug>/agents/<int:agent_id>/", views.edit_agent, name="agent"),
    path("teams/<slug:slug>/agents/<int:agent_id>/delete/", views.delete_agent, name="delete_agent"),
    path("teams/<slug:slug>/agents/skills/new/", views.edit_skill, name="new_skill"),
    path("teams/<slug:slug>/agents/skills/<int:skill_id>/", views.edit_skill, name="skill"),
    path("teams/<slug:slug>/agents/skills/<int:skill_id>/SKILL.md", views.export_skill, name="export_skill"),
    path("teams/<slug:slug>/agents/skills/<int:skill_id>/delete/", views.delete_skill, name="delete_skill"),
    path("teams/<slug:slug>/agents/mcp/new/", mcp_views.add_server, name="new_mcp_server"),
    path("teams/<slug:slug>/agents/mcp/<int:mcp_id>/", mcp_views.edit_server, name="mcp_server"),
    path("teams/<slug:slug>/agents/mcp/<int:mcp_id>/refresh/", mcp_views.refresh_tools, name="refresh_mcp_tools"),
]

api = [
    path("teams/<slug:slug>/agents/", endpoints.AgentsView.as_view()),
    path("teams/<slug:slug>/agents/<int:agent_id>/commands/", endpoints.CommandsView.as_view()),
]

team_menu = [MenuItem(_("Agent Builder"), "agent_builder", icon="bot", order=25)]
