"""How a message typed in the composer is read. The page and the API both go by this."""

import difflib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tomori.core.errors import Refused
from tomori.core.text import shorten

# These belong to the application. They are the same on every agent, start no run, and their names are reserved.
BUILT_INS = {"usage": gettext_lazy("Shows this conversation's tokens, credits and models. It costs nothing.")}

# Text with a second slash is a path, not a command.
SLASH_WORD = re.compile(r"/([^\s/]+)(?:\s+(.*))?", re.DOTALL)


@dataclass(frozen=True)
class Typed:
    """With neither a built-in nor a command, it is an ordinary message."""

    built_in: str = ""
    command: str = ""
    subject: str = ""


def read_message(text: str, commands: Collection[str], skills: Mapping[str, str]) -> Typed:
    """Raises `Refused` for a lone /word that is not a command, so that a typo never reaches the agent."""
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
    raise Refused(why_not_a_command(written[1], commands, skills), code="not_a_command")


def why_not_a_command(word: str, commands: Collection[str], skills: Mapping[str, str]) -> str:
    """`commands` are this agent's. `skills` has the skill's name for every command in the team."""
    name = word.lower()
    if name in BUILT_INS:
        return _("/%(name)s is a command only when nothing follows it.") % {"name": name}
    if name in skills:
        message = _(
            "/%(name)s belongs to the skill “%(skill)s”, which this agent does not have. "
            "Attach it in the Agent Builder."
        )
        return message % {"name": name, "skill": skills[name]}
    message = _("/%(name)s is not a command.") % {"name": shorten(word, 80)}
    nearest = difflib.get_close_matches(name[:80], [*BUILT_INS, *commands], n=1)
    hint = _("Did you mean /%(name)s?") % {"name": nearest[0]} if nearest else _("Type / to see the list.")
    return f"{message} {hint}"


def warning_before_sending(word: str, commands: Collection[str], skills: Mapping[str, str]) -> str:
    """The warning for a message that starts with this /word and has more text. Empty if the word is a command."""
    if read_message(f"/{word} …", commands, skills).command:
        return ""
    return why_not_a_command(word, commands, skills) + " " + _("This will be sent as an ordinary message.")
