"""A command's options: as Discord registers them, as placeholders, and as the values of one use."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from graphs.custom_commands.models import CustomCommand
from graphs.custom_commands.typed_options import MAX_TYPED, typed_date, typed_duration
from graphs.document.command_rules import CommandRules, OptionRules
from graphs.document.graph import Json
from graphs.document.values import Mention, ValueType
from tomori.discord.events import CommandUsed
from tomori.discord.slash import Option, OptionType, option_definition
from tomori.servers.models import Server

TYPED_AS_TEXT = ("date", "duration")
TYPES = {each.name.lower(): each for each in OptionType} | dict.fromkeys(TYPED_AS_TEXT, OptionType.TEXT)
SIGILS = {"channel": "#", "role": "@"}


def option_definitions(command: CustomCommand) -> list[Json]:
    return [option_definition(_as_option(option)) for option in command.options]


def _as_option(option: Json) -> Option:
    limits = {limit: option[limit] for limit in ("min_value", "max_value") if option[limit] is not None}
    return Option(
        option["name"],
        option["description"],
        TYPES[option["type"]],
        option["required"],
        choices={choice: choice for choice in option["choices"]},
        limits={"max_length": MAX_TYPED} if option["type"] in TYPED_AS_TEXT else limits,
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
    return CommandRules(
        options,
        command.allowed_roles,
        command.blocked_roles,
        has_cooldown=bool(command.cooldown_seconds),
        private=command.private,
        anonymous=command.anonymous,
        enabled=command.enabled,
    )


def values_of(command: CustomCommand, call: CommandUsed) -> dict[str, Any]:
    """An option that was left out reads as empty. Raises `Refused` for a date or a duration that cannot be read."""
    return {each["name"]: _value(command.server, each, call) for each in command.options}


def _value(server: Server, option: Json, call: CommandUsed) -> Any:
    kind, value = option["type"], call.options.get(option["name"])
    if value is None:
        return ""
    if kind == "duration":
        return typed_duration(option["name"], str(value))
    if kind == "date":
        return typed_date(option["name"], str(value), now=timezone.now(), zone=server.zone, locale=call.locale)
    if kind in SIGILS and isinstance(value, int):
        rows = server.roles if kind == "role" else server.channels.filter(hidden=False)
        name = rows.filter(pk=value).values_list("name", flat=True).first() or _("unknown")
        return Mention.of(ValueType(kind), value, SIGILS[kind] + name.removeprefix(SIGILS[kind]))
    return int(value) if isinstance(value, float) and value.is_integer() else value
