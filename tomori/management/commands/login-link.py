from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from tomori.management.base import TomoriCommand
from tomori.teams.links import sign_in_link
from tomori.teams.models import User


class Command(TomoriCommand):
    help = "Print a one-time sign-in link for a user."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USER")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = User.objects.filter(username=username, is_active=True).first()
        if user is None:
            raise CommandError(f"There is no active user called {username!r}.")
        self.stdout.write(sign_in_link(user))
