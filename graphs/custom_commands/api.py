from typing import Any

from django.db import transaction
from django.db.models import Count
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.custom_commands import editing, registration
from graphs.custom_commands.shapes import Command, CommandChange, RegistrationState
from graphs.editor.flags import flags_in
from graphs.models import Waiting
from tomori.saving.api import STARTED_FROM, MergingView
from tomori.servers.access import editable_server_for, server_for
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of
from tomori.web.api import View


def shown(commands: Any, server: Server, *, many: bool = False) -> Any:
    snapshot = snapshot_of(server)
    waits = Waiting.objects.filter(run__server=server).values_list("run__version__graph").annotate(Count("pk"))
    context = {"snapshot": snapshot, "flags": list(flags_in(snapshot)), "waits": dict(waits)}
    return Command(commands, many=many, context=context).data


class CommandsView(View):
    @extend_schema(responses=Command(many=True), operation_id="servers_commands_list")
    def get(self, request: Request, server_id: int) -> Response:
        server = server_for(self.user, server_id)
        return Response(shown(server.custom_commands.all(), server, many=True))

    @extend_schema(request=Command, responses={201: Command})
    def post(self, request: Request, server_id: int) -> Response:
        """In graph mode, the command starts with a graph that sends `reply`. It is at `graphs/{graph}/`."""
        server = editable_server_for(self.user, server_id)
        return Response(shown(editing.create_command(server, self.read(Command), by=self.user), server), status=201)


class CommandView(MergingView):
    set_fields = editing.GATES

    @extend_schema(responses=Command)
    def get(self, request: Request, server_id: int, command_id: int) -> Response:
        server = server_for(self.user, server_id)
        return Response(shown(editing.command_in(server, command_id), server))

    @extend_schema(request=CommandChange, responses=Command)
    @transaction.atomic
    def patch(self, request: Request, server_id: int, command_id: int) -> Response:
        server = editable_server_for(self.user, server_id)
        registration.lock(server)
        command, typed = editing.command_in(server, command_id), self.read(CommandChange)
        if STARTED_FROM in request.data:
            editing.require_place_for_reply(command, typed.get("reply", ""))
        before = shown(command, server)
        mergeable = {name: value for name, value in before.items() if name != "reply" or not command.graph}
        fields = self.read(CommandChange, self.merged_data(mergeable))
        after = shown(editing.change_command(server, command_id, fields, by=self.user), server)
        self.record_author(before, after)
        return Response(after)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, server_id: int, command_id: int) -> Response:
        editing.delete_command(server_for(self.user, server_id), command_id, by=self.user)
        return Response(status=204)


class DuplicateView(View):
    @extend_schema(request=None, responses={201: Command})
    def post(self, request: Request, server_id: int, command_id: int) -> Response:
        """The copy is switched off, under a free name."""
        server = server_for(self.user, server_id)
        return Response(shown(editing.duplicate_command(server, command_id, by=self.user), server), status=201)


class RegistrationView(View):
    @extend_schema(responses=RegistrationState)
    def get(self, request: Request, server_id: int) -> Response:
        """Whether Discord has the commands as they are saved."""
        return Response(registration.state_of(server_for(self.user, server_id)))

    @extend_schema(request=None, responses=RegistrationState)
    def post(self, request: Request, server_id: int) -> Response:
        """Try again after a refusal."""
        server = editable_server_for(self.user, server_id)
        registration.register(server, retry=True)
        return Response(registration.state_of(server))
