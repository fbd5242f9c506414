from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from commands.agents import first_agent
from commands.builder_pages import builder_page, team_to_build
from commands.mcp import listing
from commands.mcp.forms import NewServerForm, ServerForm
from commands.models import McpServer
from tomori.core.errors import Refused
from tomori.saving.forms import one_save_at_a_time
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest


def add_server(request: SignedInRequest, slug: str) -> HttpResponse:
    team = team_to_build(request, slug)
    form = NewServerForm(posted(request), team=team, initial={"agents": [first_agent(team)]})
    if form.is_valid():
        server, typed = form.server(), form.cleaned_data
        try:
            tools = listing.fetch_tools(server)
            skill = listing.add_server(team, typed["name"], server, tools, by=request.user, agents=typed["agents"])
        except Refused as error:
            form.add_error(error.details.get("field"), str(error))
        else:
            messages.success(request, _("Saved “%(name)s”.") % {"name": skill.name})
            return redirect("mcp_server", slug, skill.pk)
    return builder_page(request, "new_mcp_server", team, form=form)


def _server(request: SignedInRequest, slug: str, mcp_id: int) -> McpServer:
    return get_object_or_404(McpServer, pk=mcp_id, skill__team=team_to_build(request, slug))


@one_save_at_a_time
def edit_server(request: SignedInRequest, slug: str, mcp_id: int) -> HttpResponse:
    server = _server(request, slug, mcp_id)
    form = ServerForm(posted(request), server, request)
    if form.is_valid():
        typed = form.cleaned_data
        server.token = typed["token"] or server.token
        allowed_ids = None if form.fields["allowed"].disabled else typed["allowed"]
        try:
            listing.change_server(server, by=request.user, agents=typed["agents"], allowed_ids=allowed_ids)
        except Refused as error:
            form.add_error(None, str(error))
        else:
            form.record_author()
            messages.success(request, _("Saved “%(name)s”.") % {"name": server.skill.name})
            return redirect("agent_builder", slug)
    return builder_page(request, "mcp_server", server.skill.team, form=form, skill=server.skill)


@require_POST
def refresh_tools(request: SignedInRequest, slug: str, mcp_id: int) -> HttpResponse:
    server = _server(request, slug, mcp_id)
    listing.store_tools(server.skill, listing.fetch_tools(server), by=request.user)
    messages.success(request, _("The list is up to date. A tool that is new or has changed asks before it runs."))
    return redirect("mcp_server", slug, server.pk)
