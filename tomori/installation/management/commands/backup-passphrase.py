import sys
from typing import Any

from tomori.core.errors import Refused
from tomori.installation.passphrase import ask_for_passphrase, set_passphrase
from tomori.management.base import TomoriCommand


class Command(TomoriCommand):
    help = "Choose the passphrase with which a backup brings everything back. It is read from standard input."

    def handle(self, *args: Any, **options: Any) -> None:
        passphrase = ask_for_passphrase("New backup passphrase: ")
        if sys.stdin.isatty() and ask_for_passphrase("Type it again: ") != passphrase:
            raise Refused("The two passphrases differ.")
        set_passphrase(passphrase)
        self.stdout.write("The passphrase is set. It opens every backup that is made from now on.")
