"""A command's options: as Discord registers them, as placeholders, and as the values of one use."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from graphs.custom_commands.models import CustomCommand
from graphs.document.command_rules import CommandRules, OptionRules
from graphs.document.graph import Json
from graphs.language.events import Mention
from tomori.discord.slash import Option, OptionType, option_definition
from tomori.servers.models import Server

TYPES = {each.name.lower(): each for each in OptionType}
MARKUP = {"channel": ("<#{}>", "#"), "role": ("<@&{}>", "@")}


def definition_of(command: CustomCommand) -> Json:
    options = [option_definition(_as_option(option)) for option in command.options]
    return {"type": 1, "name": command.name, "description": command.description, "options": options}


def _as_option(option: Json) -> Option:
    return Option(
        option["name"],
        option["description"],
        TYPES[option["type"]],
        option["required"],
        choices={choice: choice for choice in option["choices"]},
        limits={limit: option[limit] for limit in ("min_value", "max_value") if option[limit] is not None},
    )


def variables_of(command: CustomCommand) -> dict[str, str]:
    """Each says what it can hold, for whoever compares it on a card."""
    variables = {}
    for option in command.options:
        holds = ["yes", "no"] if option["type"] == "boolean" else option["choices"]
        variables[option["name"]] = option["description"] + (f" ({' | '.join(holds)})" if holds else "")
    return variables


def rules_of(command: CustomCommand) -> CommandRules:
    options = {
        each["name"]: OptionRules(each["type"], each["required"], each["choices"], each["min_value"], each["max_value"])
        for each in command.options
    }
    return CommandRules(options, command.allowed_roles, command.blocked_roles)


def values_of(command: CustomCommand, given: Mapping[str, Any]) -> dict[str, Any]:
    """An option that was left out reads as empty."""
    return {each["name"]: _value(command.server, each["type"], given.get(each["name"])) for each in command.options}


def _value(server: Server, kind: str, value: Any) -> Any:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if kind in MARKUP and isinstance(value, int):
        markup, sigil = MARKUP[kind]
        rows = server.roles if kind == "role" else server.channels.filter(hidden=False)
        name = rows.filter(pk=value).values_list("name", flat=True).first() or _("unknown")
        return Mention(markup.format(value), sigil + name.removeprefix(sigil))
    return int(value) if isinstance(value, float) and value.is_integer() else value
