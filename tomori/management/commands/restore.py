from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from tomori.installation.held import count_held
from tomori.installation.passphrase import ask_for_passphrase
from tomori.management.base import TomoriCommand
from tomori.ops.backups.restoring import restore_backup
from tomori.servers.models import Server


class Command(TomoriCommand):
    help = "Load a backup into a new data folder or an empty database. It asks for the passphrase if it needs it."
    needs_current_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--without-keys", action="store_true", help="for when the key and the passphrase are lost")
        parser.add_argument(
            "--resume-pending",
            action="store_true",
            help="send what was pending, for a move in which Tomori was stopped before the backup",
        )

    def handle(self, *args: Any, file: Path, without_keys: bool, resume_pending: bool, **options: Any) -> None:
        rows = restore_backup(
            file, passphrase=ask_for_passphrase, without_keys=without_keys, resume_pending=resume_pending
        )
        self.stdout.write(f"Restored {rows:,} rows.")
        if without_keys:
            self.stdout.write(
                "API keys, personal memories and profiles were left out, and chat blocks must be made again."
            )
        else:
            self.stdout.write(f"The backup's encryption key is now in {settings.DATA_DIR / 'encryption.key'}.")
        if held := sum(map(count_held, Server.objects.all())):
            self.stdout.write(f"Pending actions on hold: {held:,}. Each server's pages offer to send or drop them.")
