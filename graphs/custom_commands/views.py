from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from graphs.custom_commands.api import shown
from graphs.custom_commands.editing import command_in
from graphs.custom_commands.models import CustomCommand
from graphs.document.graph import Json
from graphs.editor.views import editor
from graphs.language.names import RESERVED
from tomori.servers.access import editable_server_for, may_edit, server_for
from tomori.servers.api import describe_server
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of
from tomori.web.pages import SignedInRequest


def commands(request: SignedInRequest, server_id: int) -> HttpResponse:
    server = server_for(request.user, server_id)
    sandbox = reverse("sandbox", args=[server_id]) if server.is_sandbox else None
    return _page(request, server, _("Custom commands"), {"sandbox": sandbox})


def new_command(request: SignedInRequest, server_id: int) -> HttpResponse:
    server = editable_server_for(request.user, server_id)
    return _form(request, CustomCommand(server=server), _("New command"))


def command_settings(request: SignedInRequest, server_id: int, command_id: int) -> HttpResponse:
    command = command_in(server_for(request.user, server_id), command_id)
    return _form(request, command, str(command))


def command_graph(request: SignedInRequest, server_id: int, command_id: int) -> HttpResponse:
    command = command_in(server_for(request.user, server_id), command_id)
    settings_url = reverse("custom_command", args=[server_id, command_id])
    if command.graph is None:
        return redirect(settings_url)
    extra = {"command": command.name, "back": {"url": settings_url, "label": _("Command settings")}}
    extra["commandPath"] = f"servers/{server_id}/commands/{command_id}/"
    return editor(request, command.graph, title=str(command), extra=extra)


def _form(request: SignedInRequest, command: CustomCommand, title: str) -> HttpResponse:
    props = {
        "command": shown(command, command.server),
        "roles": describe_server(snapshot_of(command.server))["roles"],
        "placeholders": RESERVED,
    }
    return _page(request, command.server, title, props)


def _page(request: SignedInRequest, server: Server, title: str, props: Json) -> HttpResponse:
    props = props | {"server": str(server.pk), "canEdit": may_edit(request.user, server)}
    return render(request, "custom_commands/page.html", {"server": server, "title": title, "props": props})
