from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from tomori.backups.writing import write_backup
from tomori.management.base import TomoriCommand


class Command(TomoriCommand):
    help = "Write everything that Tomori stores to one zip file. It works while Tomori runs."
    # A backup made just before an upgrade must hold the database as it was.
    migrates_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        self.stdout.write(f"Wrote {write_backup(file):,} rows to {file}. It holds private data: keep it safe.")
        self.stdout.write(
            "It does not hold the encryption key, which a restore needs to open API keys and memories. Keep a copy of "
            f"{settings.DATA_DIR / 'encryption.key'} (or of TOMORI_ENCRYPTION_KEY, if you set that) somewhere else."
        )
