from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tomori.servers.access import server_for, servers_of
from tomori.servers.members import find_members
from tomori.servers.models import Channel, Role
from tomori.servers.permissions import HOLDS_MESSAGES, ChannelType, Permission
from tomori.servers.snapshot import Snapshot, parents_among, snapshot_of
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
    obstacle = serializers.CharField(help_text="Why the bot cannot give it. Empty if it can.")


class ChannelChoice(Named):
    holds_messages = serializers.BooleanField()
    bot_can_write = serializers.BooleanField()
    is_category = serializers.BooleanField()
    category = serializers.CharField(help_text="The name of the category that it is in, if any.")
    obstacle = serializers.CharField(help_text="Why the bot cannot post there. Empty if it can.")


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
        {
            "id": role.pk,
            "name": role.name,
            "color": role.color,
            "bot_can_give": not bot or snapshot.may_give(bot, role),
            "obstacle": _obstacle_to_giving(role, snapshot),
        }
        for role in snapshot.live_roles()
    ]
    channels = [
        {
            "id": channel.pk,
            "name": channel.name,
            "holds_messages": channel.type in HOLDS_MESSAGES,
            "bot_can_write": not bot or snapshot.may_write(bot, channel),
            "is_category": channel.type == ChannelType.CATEGORY,
            "category": _category_name(channel, snapshot),
            "obstacle": _obstacle_to_posting(channel, snapshot),
        }
        for channel in snapshot.live_channels()
    ]
    return ServerDetail(
        {"id": snapshot.server.pk, "name": str(snapshot.server), "roles": roles, "channels": channels}
    ).data


def _obstacle_to_giving(role: Role, snapshot: Snapshot) -> str:
    if role.managed:
        return _("Managed by Discord or an integration")
    if not snapshot.bot or snapshot.may_give(snapshot.bot, role):
        return ""
    if snapshot.may(snapshot.bot, Permission.MANAGE_ROLES):
        return _("Above the bot's role")
    return _("The bot lacks Manage Roles")


def _obstacle_to_posting(channel: Channel, snapshot: Snapshot) -> str:
    if channel.type not in HOLDS_MESSAGES:
        return _("Cannot hold messages")
    if not snapshot.bot or snapshot.may_write(snapshot.bot, channel):
        return ""
    return _("The thread is locked") if channel.locked else _("The bot may not write here")


def _category_name(channel: Channel, snapshot: Snapshot) -> str:
    parents = map(snapshot.channels.get, parents_among(channel.pk, snapshot.channels))
    return next((each.name for each in parents if each and each.type == ChannelType.CATEGORY and not each.hidden), "")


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
