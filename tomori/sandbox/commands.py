"""Registering slash commands, with Discord's naming and size rules."""

import time
import unicodedata

from tomori.sandbox.world import BOT_ID, ApiError, Json, World, invalid

GLOBAL = "global"
GROUPING_TYPES = SUBCOMMAND, GROUP = 1, 2
CREATES_A_DAY = 200


def registered(world: World, scope: str) -> list[Json]:
    commands: list[Json] = world.state["commands"].get(scope, [])
    return commands


def overwrite(world: World, scope: str, commands: list[Json]) -> list[Json]:
    if len(commands) > 100:
        raise ApiError(400, 30032, "Maximum number of application commands reached (100)")
    _check_siblings(commands)
    for command in commands:
        _check_nesting(command)
    if any(_size(command) > 8000 for command in commands):
        raise invalid("Command exceeds maximum size (8000)")
    ids = {command["name"]: command["id"] for command in registered(world, scope)}
    _count_creates(world, scope, sum(command["name"] not in ids for command in commands))
    place = {} if scope == GLOBAL else {"guild_id": world.guild(scope)["id"]}
    world.state["commands"][scope] = [
        {"type": 1, **command, **place, "id": ids.get(command["name"]) or world.new_id(), "application_id": BOT_ID}
        for command in commands
    ]
    return registered(world, scope)


def _count_creates(world: World, scope: str, count: int) -> None:
    recent = [at for at in world.command_creates.get(scope, []) if at > time.time() - 24 * 3600]
    if len(recent) + count > CREATES_A_DAY:
        raise ApiError(400, 30034, "Max number of daily application command creates has been reached (200)")
    world.command_creates[scope] = recent + [time.time()] * count


def _check_siblings(parts: list[Json]) -> None:
    if len({part["name"] for part in parts}) < len(parts):
        raise invalid("Names must be unique")
    for part in parts:
        _check(part)


def _check(part: Json) -> None:
    name, options, choices = part["name"], part.get("options", []), part.get("choices", [])
    if not 1 <= len(name) <= 32 or name != name.lower() or not all(map(_allowed_in_name, name)):
        raise invalid(f"{name!r} is not a valid name")
    descriptions = [part.get("description", ""), *part.get("description_localizations", {}).values()]
    if not all(1 <= len(text) <= 100 for text in [*descriptions, *(choice["name"] for choice in choices)]):
        raise invalid(f"{name}: descriptions and choices must be between 1 and 100 in length")
    if len(options) > 25 or len(choices) > 25:
        raise invalid(f"{name}: at most 25 options and 25 choices")
    required = [option.get("required", False) for option in options]
    if required != sorted(required, reverse=True):
        raise invalid(f"{name}: required options must be placed before non-required options")
    _check_siblings(options)


def _check_nesting(part: Json, allowed: tuple[int, ...] = GROUPING_TYPES) -> None:
    """A command holds subcommands and groups, or else options. A group holds subcommands, and those hold options."""
    children = part.get("options", [])
    if any(child["type"] in GROUPING_TYPES for child in children) or allowed == (SUBCOMMAND,):
        if any(child["type"] not in allowed for child in children):
            raise invalid(f"{part['name']}: these types of option cannot be used here together")
        for child in children:
            _check_nesting(child, (SUBCOMMAND,) if child["type"] == GROUP else ())


def _allowed_in_name(character: str) -> bool:
    return (
        character in "-_'" or character.isalnum() or unicodedata.name(character, "").startswith(("DEVANAGARI", "THAI"))
    )


def _size(part: Json) -> int:
    own = sum(len(str(part.get(name, ""))) for name in ("name", "description", "value"))
    return own + sum(_size(child) for child in (*part.get("options", []), *part.get("choices", [])))


def usable(world: World, guild_id: str | None) -> dict[str, tuple[Json, list[Json]]]:
    """Each command by its full path, with the chain of definitions from the command down to its subcommand."""
    found = {}

    def walk(command: Json, chain: list[Json]) -> None:
        children = [option for option in chain[-1].get("options", []) if option["type"] in GROUPING_TYPES]
        for child in children:
            walk(command, [*chain, child])
        if not children:
            found[" ".join(part["name"] for part in chain)] = (command, chain)

    for command in (*registered(world, GLOBAL), *registered(world, guild_id or "")):
        if guild_id or 1 in command.get("contexts", [1]):
            walk(command, [command])
    return found
