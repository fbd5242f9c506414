from typing import Any

from django.core.management.base import BaseCommand

from graphs.editor.reference import card_reference


class Command(BaseCommand):
    help = "Print the card reference, which is kept in docs/cards.md."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(card_reference())
