from typing import Any

from django.core.management.base import BaseCommand, CommandError

from tomori.ops.doctor import examine


class Command(BaseCommand):
    help = "Check the database, the queue, Discord, the model and PluralKit, and say how to fix each."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        failures = 0
        for finding in examine():
            self.stdout.write(str(finding))
            failures += finding.verdict == "failed"
        if failures:
            raise CommandError(f"{failures} of these failed.")
