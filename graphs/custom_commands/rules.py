"""Discord's rules for a command, and ours, so that a fault is named at its field before anything is saved."""

import re
import unicodedata
from collections.abc import Iterator

from django.utils.translation import gettext as _

from graphs.custom_commands.definitions import definitions_of, size_of
from graphs.custom_commands.models import CustomCommand
from graphs.custom_commands.options import rules_of
from graphs.document.formulas import PLACEHOLDER, PLACEHOLDER_NAME
from graphs.document.graph import Json
from graphs.editor.flags import Flag
from graphs.language.facts import Types
from graphs.language.names import BUILT_IN, RESERVED, UnknownName, parts_of_name
from graphs.runtime.stored_values import value_types_of
from tomori.discord.slash import built_in_commands
from tomori.servers.snapshot import Snapshot

MAX_COMMANDS = 100
# Our own limit: each save reads them all, and one page lists them.
MAX_WITH_SUBCOMMANDS = 500
MAX_NAME = 32
MAX_WORDS = 3
MAX_PATH = MAX_WORDS * (MAX_NAME + 1) - 1
MAX_OPTIONS = 25
MAX_CHOICES = 25
MAX_TOTAL_CHARACTERS = 8000
MAX_COOLDOWN_SECONDS = 30 * 86400

# The field, and what is wrong with it.
Fault = tuple[str, str]


def name_fault(name: str) -> str | None:
    if not all(map(_fits_in_a_name, name)):
        return _("Use only letters, digits, “-” and “_”, with no spaces.")
    return _("Discord allows no capital letters here.") if name != name.lower() else None


def path_fault(name: str) -> str | None:
    """A command's name, in which spaces set off a subcommand and its group."""
    words = name.split(" ")
    if len(words) > MAX_WORDS:
        return _("A name has at most three words, such as “shop item buy”.")
    if any(len(word) > MAX_NAME for word in words):
        return _("Each word has at most %(limit)d characters.") % {"limit": MAX_NAME}
    if not all(map(_fits_in_a_name, "".join(words))):
        return _("Use only letters, digits, “-” and “_”, and a space before a subcommand.")
    return name_fault("".join(words))


def _fits_in_a_name(character: str) -> bool:
    # These two scripts write their vowels as marks, so Discord lets them in whole.
    is_let_in = unicodedata.name(character, "").startswith(("DEVANAGARI", "THAI"))
    return character in "-_'" or character.isalnum() or is_let_in


def option_faults(option: Json, earlier: list[Json]) -> Iterator[Fault]:
    name, low, high = option["name"], option["min_value"], option["max_value"]
    if name in RESERVED:
        message = _("{%(name)s} already stands for %(meaning)s. Choose another name.")
        yield "name", message % {"name": name, "meaning": RESERVED[name]}
    elif not re.fullmatch(PLACEHOLDER_NAME, name):
        yield "name", _("This could not be written as a placeholder. Use plain letters and digits.")
    elif any(each["name"] == name for each in earlier):
        yield "name", _("Another option has this name.")
    if option["required"] and not all(each["required"] for each in earlier):
        yield "required", _("Discord wants required options before optional ones. Move this one up.")
    if option["choices"] and option["type"] != "text":
        yield "choices", _("Only a text option can have choices.")
    elif len(set(option["choices"])) < len(option["choices"]):
        yield "choices", _("Two choices are the same.")
    if (low, high) != (None, None) and option["type"] not in ("integer", "number"):
        yield "min_value", _("Only a number can have a lowest and a highest value.")
    elif low is not None and high is not None and low > high:
        yield "max_value", _("This is below the lowest value.")
    for limit in ("min_value", "max_value"):
        if option["type"] == "integer" and isinstance(option[limit], float):
            yield limit, _("Give a whole number, or change the type to Number.")


def placement_faults(command: CustomCommand) -> Iterator[Fault]:
    """How it fits among the server's other commands. Those that are off count too, so that any can be switched on."""
    others, first = command.server.custom_commands.exclude(pk=command.pk or 0), command.words[0]
    paths = [name.split(" ") for name in others.values_list("name", flat=True)]
    if fault := clash_fault(command.words, paths) or _crowding_fault(command.words, paths):
        yield "name", fault
        return
    family = [command, *others.filter(name__startswith=f"{first} ")]
    size = size_of(definitions_of(sorted(family, key=lambda each: each.name))[0])
    if size > MAX_TOTAL_CHARACTERS and len(command.words) == 1:
        message = _(
            "Discord allows %(limit)d characters for a command's names, descriptions and choices (which count twice). "
            "This has %(size)d."
        )
        yield "options", message % {"limit": MAX_TOTAL_CHARACTERS, "size": size}
    elif size > MAX_TOTAL_CHARACTERS:
        message = _(
            "Discord allows %(limit)d characters for the names, descriptions and choices of all that is under "
            "/%(name)s. With this one, they have %(size)d."
        )
        yield "name", message % {"limit": MAX_TOTAL_CHARACTERS, "size": size, "name": first}


def clash_fault(words: list[str], paths: list[list[str]]) -> str | None:
    if words in paths:
        return _("This server already has /%(name)s.") % {"name": " ".join(words)}
    if other := next((path for path in paths if path[: len(words)] == words[: len(path)]), None):
        message = _("Discord does not let a command have subcommands too, and this server has /%(name)s.")
        return message % {"name": " ".join(other)}
    return None


def _crowding_fault(words: list[str], paths: list[list[str]]) -> str | None:
    if len({path[0] for path in paths} - {words[0]}) >= MAX_COMMANDS:
        return _("Discord allows %(limit)d commands in a server. Delete one first.") % {"limit": MAX_COMMANDS}
    for depth in range(1, len(words)):
        siblings = {path[depth] for path in paths if path[:depth] == words[:depth]} - {words[depth]}
        if len(siblings) >= MAX_OPTIONS:
            message = _("Discord allows %(limit)d subcommands under /%(name)s. Delete one first.")
            return message % {"limit": MAX_OPTIONS, "name": " ".join(words[:depth])}
    if len(paths) >= MAX_WITH_SUBCOMMANDS:
        message = _("A server may have %(limit)d commands and subcommands in all. Delete one first.")
        return message % {"limit": MAX_WITH_SUBCOMMANDS}
    return None


def command_faults(command: CustomCommand) -> Iterator[Fault]:
    if (first := command.words[0]) in {path.split()[0] for path in built_in_commands()}:
        yield "name", _("/%(name)s is one of the bot's own commands. Choose another name.") % {"name": first}
    else:
        yield from placement_faults(command)
    if set(command.allowed_roles) & set(command.blocked_roles):
        yield "blocked_roles", _("A role cannot be both allowed and blocked.")
    if command.anonymous and not command.private:
        yield "anonymous", _("Discord shows who used a command above a public reply. Make the reply private as well.")
    if not command.graph_id and not command.reply:
        yield "reply", _("Write what the bot should answer.")
    yield from _placeholder_faults(command)


def _placeholder_faults(command: CustomCommand) -> Iterator[Fault]:
    options = {name: option.value_type for name, option in rules_of(command).options.items()}
    types = {**value_types_of(command.server), **options}
    for field, is_used in (("reply", not command.graph_id), ("embed_title", command.embed)):
        unknown = [name for name in PLACEHOLDER.findall(getattr(command, field)) if not _is_known(name, types)]
        if unknown and is_used:
            message = _("Nothing fills {%(name)s}. Add an option of that name, or use: %(names)s.")
            usable = [*BUILT_IN, *options, *(name for name in types if "." in name)][:30]
            yield field, message % {"name": unknown[0], "names": " ".join(f"{{{name}}}" for name in usable)}


def _is_known(name: str, types: Types) -> bool:
    try:
        return all(part.stored_as in ("", *types) for part in parts_of_name(name, types))
    except UnknownName:
        return False


def gate_warning(command: CustomCommand, snapshot: Snapshot) -> str:
    """A gate never opens by itself, so a command whose roles are all gone stays shut."""
    live = {role.pk for role in snapshot.live_roles()}
    if command.allowed_roles and live.isdisjoint(command.allowed_roles):
        return _("Nobody can use this, because the roles that were allowed have been deleted. Choose others.")
    return ""


def card_warning(command: CustomCommand, flags: list[Flag]) -> str:
    """The first of its cards that a change in Discord has broken since it was saved."""
    flag = next((each for each in flags if each.command == command.name), None) if command.graph_id else None
    return f"{flag.name} ({flag.card}): {flag.message}" if flag else ""
