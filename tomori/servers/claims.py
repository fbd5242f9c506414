from django.db import transaction
from django.utils.translation import gettext as _

from tomori.accounts.linking import linked_account_id
from tomori.core.errors import Conflict, NotAllowed
from tomori.servers.models import Server, ServerMember
from tomori.servers.permissions import Permission
from tomori.servers.snapshot import snapshot_of
from tomori.teams.models import Team, User


def claimable_servers(user: User) -> list[Server]:
    """The unclaimed servers in which this user's Discord account has Manage Server."""
    places = ServerMember.objects.filter(
        account_id=linked_account_id(user) or 0, server__team=None, server__has_bot=True, server__is_sandbox=False
    ).select_related("server")
    return [member.server for member in places if snapshot_of(member.server).may(member, Permission.MANAGE_GUILD)]


@transaction.atomic
def claim_server(server_id: int, team: Team, *, by: User) -> Server:
    server = next((server for server in claimable_servers(by) if server.pk == server_id), None)
    if server is None:
        raise NotAllowed(_("You can claim only an unclaimed server in which your Discord account has Manage Server."))
    give_server(server, team)
    team.memberships.get(user=by).editable_servers.add(server)
    return server


def give_server(server: Server, team: Team) -> None:
    if server.team != team and not Server.objects.filter(pk=server.pk, team=None).update(team=team):
        raise Conflict(_("Another team has just claimed this server."))
    server.team = team


@transaction.atomic
def release_server(server: Server) -> None:
    """Its XP and graphs stay with the server, idle until a team claims it again."""
    server.editors.clear()
    Server.objects.filter(pk=server.pk).update(team=None)
