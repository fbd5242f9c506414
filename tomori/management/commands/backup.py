from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from tomori.installation.keys import stored_installation
from tomori.management.base import TomoriCommand
from tomori.ops.backups.writing import write_backup


class Command(TomoriCommand):
    help = "Write everything that Tomori stores to one zip file. It works while Tomori runs."
    # A backup made just before an upgrade must hold the database as it was.
    needs_current_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        self.stdout.write(f"Wrote {write_backup(file):,} rows to {file}. It holds private data: keep it safe.")
        if stored_installation()[1]:
            self.stdout.write("With the backup passphrase, it restores everything.")
        else:
            self.stdout.write(
                "No backup passphrase is set, so it lacks the key that opens API keys and memories. Run `tomori "
                f"backup-passphrase`, or keep a copy of {settings.DATA_DIR / 'encryption.key'} somewhere else."
            )
