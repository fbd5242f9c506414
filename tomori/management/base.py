from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from tomori.database import migrate
from tomori.errors import Refused


class TomoriCommand(BaseCommand):
    """Works on a fresh data folder, and reports a refusal as one line with exit code 1."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        migrate()
        try:
            return super().execute(*args, **options)
        except Refused as error:
            raise CommandError(str(error)) from error
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
