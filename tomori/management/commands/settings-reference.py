from typing import Any

from django.core.management.base import BaseCommand

from tomori.environment import settings_reference


class Command(BaseCommand):
    help = "Print the settings reference, which is kept in docs/settings.md."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(settings_reference())
