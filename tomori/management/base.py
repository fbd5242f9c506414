import sys
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import connection

from tomori.core.database import UNAVAILABLE
from tomori.core.errors import Refused
from tomori.installation.upgrading import require_current_database


class TomoriCommand(BaseCommand):
    """Works on a fresh data folder, and reports a refusal as one line with exit code 1."""

    requires_system_checks: list[str] = []
    needs_current_database = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_current_database:
                require_current_database()
            return super().execute(*args, **options)
        except (Refused, OSError) as error:
            raise CommandError(str(error)) from error
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except UNAVAILABLE as error:
            raise CommandError(f"The database failed: {error}. `tomori doctor` says more.") from error


def exit_unless_database_is_current() -> None:
    """For the processes that Celery and Daphne start."""
    try:
        require_current_database()
    except (Refused, *UNAVAILABLE) as error:
        sys.exit(f"Tomori cannot start: {error}")
    finally:
        connection.close()
