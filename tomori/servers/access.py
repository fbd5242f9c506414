from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from tomori.core.errors import NotAllowed
from tomori.servers.models import Server
from tomori.teams.models import User


def servers_of(user: User) -> QuerySet[Server]:
    return Server.objects.filter(team__members=user).select_related("team")


def server_for(user: User, server_id: int) -> Server:
    return get_object_or_404(servers_of(user), pk=server_id)


def editable_server_for(user: User, server_id: int) -> Server:
    server = server_for(user, server_id)
    require_edit(user, server)
    return server


def may_edit(user: User, server: Server) -> bool:
    team = server.team
    return team is not None and (team.owner_id == user.pk or server.editors.filter(user=user, team=team).exists())


def require_edit(user: User, server: Server) -> None:
    if not may_edit(user, server):
        raise NotAllowed(_("You may not change this server. Ask the team's owner for the right to edit it."))
