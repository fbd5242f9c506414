from collections.abc import Iterable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tomori.servers.access import server_for, servers_of
from tomori.servers.members import find_members
from tomori.servers.permissions import HOLDS_MESSAGES
from tomori.servers.snapshot import Snapshot, snapshot_of
from tomori.web.api import DiscordIdField, Shape, View


class Named(Shape):
    id = DiscordIdField()
    name = serializers.CharField()


class ServerSummary(Named):
    team = serializers.CharField(source="team.slug")
    has_bot = serializers.BooleanField()
    is_sandbox = serializers.BooleanField()


class RoleChoice(Named):
    color = serializers.IntegerField()
    bot_can_give = serializers.BooleanField()


class ChannelChoice(Named):
    holds_messages = serializers.BooleanField()
    bot_can_write = serializers.BooleanField()


class ServerDetail(Named):
    roles = RoleChoice(many=True)
    channels = ChannelChoice(many=True)


class MemberChoice(Shape):
    id = DiscordIdField(source="account_id")
    name = serializers.CharField()
    username = serializers.CharField()


class MemberSearch(Shape):
    q = serializers.CharField(max_length=100, default="", allow_blank=True)


def describe_server(snapshot: Snapshot) -> dict[str, Any]:
    bot = snapshot.bot
    roles = [
        {"id": role.pk, "name": role.name, "color": role.color, "bot_can_give": not bot or snapshot.may_give(bot, role)}
        for role in snapshot.live_roles()
    ]
    channels = [
        {
            "id": channel.pk,
            "name": channel.name,
            "holds_messages": channel.type in HOLDS_MESSAGES,
            "bot_can_write": not bot or snapshot.may_write(bot, channel),
        }
        for channel in snapshot.live_channels()
    ]
    return ServerDetail(
        {"id": snapshot.server.pk, "name": str(snapshot.server), "roles": roles, "channels": channels}
    ).data


def channel_names(snapshot: Snapshot, ids: Iterable[int | str]) -> dict[str, str]:
    """For a page to name the channels that are already chosen, since its lists leave out hidden and archived ones."""
    channels = (snapshot.channels.get(int(each)) for each in ids if str(each).isdecimal())
    return {str(channel.pk): channel.name for channel in channels if channel and not channel.deleted}


class ServersView(View):
    @extend_schema(responses=ServerSummary(many=True), operation_id="servers_list")
    def get(self, request: Request) -> Response:
        return Response(ServerSummary(servers_of(self.user), many=True).data)


class ServerView(View):
    @extend_schema(responses=ServerDetail)
    def get(self, request: Request, server_id: int) -> Response:
        return Response(describe_server(snapshot_of(server_for(self.user, server_id))))


class MembersView(View):
    @extend_schema(parameters=[MemberSearch], responses=MemberChoice(many=True))
    def get(self, request: Request, server_id: int) -> Response:
        """Up to 25 members, by id or by part of their name."""
        server = server_for(self.user, server_id)
        search = MemberSearch(data=request.query_params)
        search.is_valid(raise_exception=True)
        return Response(MemberChoice(find_members(server, search.validated_data["q"])[:25], many=True).data)
