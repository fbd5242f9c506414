from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from tomori.database import UNAVAILABLE, migrate
from tomori.errors import Refused


class TomoriCommand(BaseCommand):
    """Works on a fresh data folder, and reports a refusal as one line with exit code 1."""

    requires_system_checks: list[str] = []
    migrates_first = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.migrates_first:
                migrate()
            return super().execute(*args, **options)
        except (Refused, OSError) as error:
            raise CommandError(str(error)) from error
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except UNAVAILABLE as error:
            raise CommandError(f"The database failed: {error}. `tomori doctor` says more.") from error
