"""The chat page's window for changing a sandbox server."""

from typing import ClassVar

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tomori.sandbox import building, chat_page, people
from tomori.sandbox.api import SandboxView
from tomori.sandbox.copying import copy_server
from tomori.sandbox.world import Json, World
from tomori.servers.access import editable_server_for, server_for
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of
from tomori.web.api import DiscordIdField, Shape


def _real_servers_beside(server: Server) -> QuerySet[Server]:
    return Server.objects.filter(team=server.team_id, is_sandbox=False, has_bot=True)


class SetupView(SandboxView):
    def get(self, request: Request, server_id: int) -> Response:
        real = _real_servers_beside(server_for(self.user, server_id))
        copyable = [{"id": str(each.pk), "name": str(each)} for each in real]
        with self.sandbox(server_id) as sandbox:
            return Response(chat_page.setup(sandbox.world, str(server_id)) | {"real_servers": copyable})


class ChangeView(SandboxView):
    body: ClassVar[type[Shape]]

    def post(self, request: Request, server_id: int) -> Response:
        server = editable_server_for(self.user, server_id)
        body = self.completed(self.read(self.body), server)
        with self.sandbox(server_id) as sandbox:
            self.change(sandbox.world, sandbox.world.guild(str(server_id)), body)
        return Response(status=204)

    def completed(self, body: Json, server: Server) -> Json:
        """For reading the database, which must not happen under the world's lock."""
        return body

    def change(self, world: World, guild: Json, body: Json) -> None:
        raise NotImplementedError


class NewRole(Shape):
    name = serializers.CharField(max_length=100)
    color = serializers.RegexField("^#[0-9a-fA-F]{6}$", default="#000000")


class AddRoleView(ChangeView):
    body = NewRole

    def change(self, world: World, guild: Json, body: Json) -> None:
        building.add_role(world, guild, body["name"], int(body["color"][1:], 16))


class NewChannel(Shape):
    name = serializers.CharField(max_length=100)
    voice = serializers.BooleanField(default=False)
    only_for = serializers.ListField(child=serializers.CharField(), allow_null=True, default=None)
    bot_sees = serializers.BooleanField(default=True)


class AddChannelView(ChangeView):
    body = NewChannel

    def change(self, world: World, guild: Json, body: Json) -> None:
        building.add_channel(world, guild, **body)


class NewPerson(Shape):
    name = serializers.CharField(max_length=32)


class AddPersonView(ChangeView):
    body = NewPerson

    def change(self, world: World, guild: Json, body: Json) -> None:
        building.add_person(world, guild, body["name"])


class Chosen(Shape):
    id = serializers.CharField(allow_null=True)


class DeleteRoleView(ChangeView):
    body = Chosen

    def change(self, world: World, guild: Json, body: Json) -> None:
        building.delete_role(world, guild, body["id"])


class DeleteChannelView(ChangeView):
    body = Chosen

    def change(self, world: World, guild: Json, body: Json) -> None:
        building.delete_channel(world, guild, body["id"])


class AfkChannelView(ChangeView):
    body = Chosen

    def change(self, world: World, guild: Json, body: Json) -> None:
        people.set_afk_channel(world, guild["id"], body["id"])


class HeldRole(Shape):
    person = serializers.CharField()
    role = serializers.CharField()
    held = serializers.BooleanField()


class MemberRoleView(ChangeView):
    body = HeldRole

    def change(self, world: World, guild: Json, body: Json) -> None:
        building.set_role(world, guild, body["person"], body["role"], held=body["held"])


class RealServer(Shape):
    server = DiscordIdField()


class CopyView(ChangeView):
    body = RealServer

    def completed(self, body: Json, server: Server) -> Json:
        return {"real": snapshot_of(get_object_or_404(_real_servers_beside(server), pk=body["server"]))}

    def change(self, world: World, guild: Json, body: Json) -> None:
        copy_server(world, guild, body["real"])
