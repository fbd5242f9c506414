"""How a message typed in the composer is read. The page and the API both go by this."""

import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tomori.errors import Refused
from tomori.text import shorten

# These belong to the application. They are the same on every agent, start no run, and their names are reserved.
BUILT_INS = {"usage": gettext_lazy("Shows this conversation's tokens, credits and models. It costs nothing.")}

# A second slash makes it a path.
SLASH_WORD = re.compile(r"/([^\s/]+)(?:\s+(.*))?", re.DOTALL)


@dataclass(frozen=True)
class Typed:
    """With neither a built-in nor a command, it is an ordinary message."""

    built_in: str = ""
    command: str = ""
    subject: str = ""


def read_message(text: str, commands: Collection[str]) -> Typed:
    """Raises `Refused` for a lone word that names nothing, so that a typing slip never reaches the agent."""
    written = SLASH_WORD.fullmatch(text.strip())
    if written is None:
        return Typed()
    name, subject = written[1].lower(), written[2] or ""
    if name in BUILT_INS:
        return Typed() if subject else Typed(built_in=name)
    if name in commands:
        return Typed(command=name, subject=subject)
    if subject:
        return Typed()
    message = _("/%(name)s is not a command.") % {"name": shorten(written[1], 80)}
    nearest = difflib.get_close_matches(name[:80], [*BUILT_INS, *commands], n=1)
    hint = _("Did you mean /%(name)s?") % {"name": nearest[0]} if nearest else _("Type / to see the list.")
    raise Refused(f"{message} {hint}", code="not_a_command")
