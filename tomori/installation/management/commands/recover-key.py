from argparse import ArgumentParser
from typing import Any

from tomori.core.errors import Refused
from tomori.installation.keys import give_up_lost_key, is_right_key, keep_key, stored_installation, use_key
from tomori.installation.passphrase import ask_for_passphrase, unlock
from tomori.installation.upgrading import Schema
from tomori.management.base import TomoriCommand


class Command(TomoriCommand):
    help = "Write a lost encryption.key again, from the backup passphrase."
    needs_current_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--lost", action="store_true", help="go on with a new key, and empty what it cannot open")

    def handle(self, *args: Any, lost: bool, **options: Any) -> None:
        (schema := Schema()).require_known()
        if is_right_key(schema.models()):
            self.stdout.write("The encryption key is the right one. Nothing was changed.")
        elif lost:
            self.stdout.write(
                f"Emptied {give_up_lost_key(schema.models()):,} API keys, memories and profile texts. Make chat blocks "
                "again, and choose a new backup passphrase."
            )
        elif locked_key := stored_installation()[1]:
            use_key(unlock(locked_key, ask_for_passphrase()))
            keep_key()
            self.stdout.write("The encryption key is back in the data folder.")
        else:
            raise Refused("No backup passphrase was ever set. Put the old encryption.key back, or use --lost.")
