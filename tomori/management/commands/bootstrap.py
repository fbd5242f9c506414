from argparse import ArgumentParser
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from tomori.core.errors import Refused
from tomori.management.base import TomoriCommand
from tomori.servers.claims import give_server
from tomori.servers.models import Server
from tomori.teams.models import Membership, Team, User
from tomori.teams.teams import create_team
from tomori.teams.tokens import create_token
from tomori.web.api import MAX_ID


class Command(TomoriCommand):
    help = "Create a user and a team if they are missing, give the team servers, and print an API token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--user", required=True)
        parser.add_argument("--team", required=True, metavar="SLUG")
        parser.add_argument("--server", action="append", default=[], metavar="ID", type=discord_id)

    @transaction.atomic
    def handle(self, *args: Any, user: str, team: str, server: list[int], **options: Any) -> None:
        person = User.objects.filter(username=user).first() or new_user(user)
        found = Team.objects.filter(slug=team).first()
        if found:
            Membership.objects.get_or_create(team=found, user=person)
        else:
            found = create_team(name=team, slug=team, owner=person, grants_any_role=True)
        for server_id in server:
            row = Server.objects.get_or_create(pk=server_id)[0]
            if row.team not in (None, found):
                raise Refused(_("Server %(id)s belongs to the team %(team)s.") % {"id": server_id, "team": row.team})
            give_server(row, found)
        standing = "owns" if found.owner == person else "is in"
        self.stdout.write(f"{person} {standing} the team {found.slug}. API token:")
        self.stdout.write(create_token(person, name="bootstrap"))


def discord_id(text: str) -> int:
    if not 0 < int(text) <= MAX_ID:
        raise ValueError(text)
    return int(text)


def new_user(username: str) -> User:
    user = User(username=username)
    user.set_unusable_password()
    user.full_clean()
    user.save()
    return user
