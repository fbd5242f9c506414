"""A server's commands as Discord registers them. "ticket open" is the subcommand "open" of a parent, "ticket"."""

from collections.abc import Iterable

from graphs.custom_commands.models import CustomCommand
from graphs.custom_commands.options import option_definitions
from graphs.document.graph import Json
from tomori.core.text import shorten

MAX_DESCRIPTION = 100
# At the top level, Discord's number for a slash command is that of a subcommand.
SUBCOMMAND, GROUP = 1, 2


def definitions_of(commands: Iterable[CustomCommand], depth: int = 0) -> list[Json]:
    by_word: dict[str, list[CustomCommand]] = {}
    for command in commands:
        by_word.setdefault(command.words[depth], []).append(command)
    return [_definition(word, family, depth) for word, family in by_word.items()]


def _definition(word: str, family: list[CustomCommand], depth: int) -> Json:
    first = family[0]
    if len(first.words) == depth + 1:
        return {
            "type": SUBCOMMAND,
            "name": word,
            "description": first.description,
            "options": option_definitions(first),
        }
    children = definitions_of(family, depth + 1)
    # Discord requires a parent to have a description, though members pick from its subcommands.
    description = shorten(", ".join(child["name"] for child in children), MAX_DESCRIPTION)
    return {"type": GROUP if depth else SUBCOMMAND, "name": word, "description": description, "options": children}


def size_of(part: Json) -> int:
    """In characters, as Discord counts them towards a command's limit."""
    own = sum(len(part.get(name, "")) for name in ("name", "description", "value"))
    return own + sum(map(size_of, (*part.get("options", ()), *part.get("choices", ()))))
