from typing import Any

from django.core.management.base import CommandError
from django.core.management.commands import migrate

from tomori.core.errors import Refused
from tomori.installation.keys import record_key
from tomori.installation.new_database import create_tables_if_empty
from tomori.installation.upgrading import Schema, upgrading


class Command(migrate.Command):
    help = "Upgrade the database to this release. SQLite is copied first."

    def handle(self, *args: Any, **options: Any) -> None:
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
            return
        try:
            with upgrading():
                if not (options["app_label"] or options["fake"]):
                    create_tables_if_empty()
                super().handle(*args, **options)
                if not Schema().missing:
                    record_key()
        except Refused as error:
            raise CommandError(str(error)) from error
