import io
import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from tomori.core.memory_use import reserve_stack_in, tune_memory_use


def main() -> None:
    tune_memory_use()
    reserve_stack_in(execute_from_command_line)
    # A character that the terminal lacks must not fail a command whose work is done.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # Left to Django, a bad setting would be reported as an unknown command.
        settings = import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tomori.settings"))
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Tomori cannot start: {error}")
    if settings.DATABASES["default"]["ENGINE"].endswith("sqlite3"):
        # Django REST framework imports it if it can, which takes 0.2 s and 15 MB.
        sys.modules.setdefault("psycopg", None)  # type: ignore[arg-type]
    execute_from_command_line()
