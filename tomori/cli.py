import io
import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    # A character that the terminal lacks must not fail a command whose work is done.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # Left to Django, a bad setting would be reported as an unknown command.
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tomori.settings"))
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Tomori cannot start: {error}")
    execute_from_command_line()
