from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tomori.backups.restoring import restore_backup
from tomori.management.base import TomoriCommand


class Command(TomoriCommand):
    help = "Load a backup into a new data folder or an empty database, of either kind. Stop Tomori first."
    migrates_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--without-keys", action="store_true", help="for when the encryption key is lost")

    def handle(self, *args: Any, file: Path, without_keys: bool, **options: Any) -> None:
        self.stdout.write(f"Restored {restore_backup(file, without_keys=without_keys):,} rows.")
        if without_keys:
            self.stdout.write(
                "API keys, personal memories and profiles were left out, and chat blocks must be made again."
            )
