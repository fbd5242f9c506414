"""Slash commands. An app declares its own in `slash_commands.py`; several apps may share a first word."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import islice
from typing import Any

from django.conf import settings
from django.utils import translation

from tomori.core.offers import import_offered
from tomori.core.text import Label
from tomori.discord.events import CommandUsed, Payload
from tomori.discord.markdown import split
from tomori.discord.messages import MAX_CONTENT, File
from tomori.servers.permissions import Permission

# Django's language codes, and Discord's where they differ.
DISCORD_LOCALES = {"pt-br": "pt-BR"}
IN_SERVERS, IN_DMS = 0, 1
MAX_PARTS = 10


class OptionType(IntEnum):
    TEXT = 3
    INTEGER = 4
    BOOLEAN = 5
    USER = 6
    CHANNEL = 7
    ROLE = 8
    NUMBER = 10


@dataclass(frozen=True)
class Option:
    """`choices` and the result of `suggest` map a value to its label. Anyone can type past a suggestion."""

    name: str
    description: Label
    type: OptionType = OptionType.TEXT
    required: bool = False
    choices: Mapping[str, Label] = field(default_factory=dict)
    limits: Mapping[str, float] = field(default_factory=dict)  # Discord's min_value, max_value and max_length
    suggest: Callable[[CommandUsed], Mapping[str, str]] | None = None


@dataclass(frozen=True)
class Reply:
    """An empty one only acknowledges a press."""

    content: str = ""
    embeds: Sequence[Payload] = ()
    ping: Sequence[int] = ()
    file: File | None = None
    # Draws a picture to send in place of the text, which is sent if that fails. It must not use the database.
    picture: Callable[[], File] | None = None
    follow_ups: Sequence["Reply"] = ()
    # Makes the reply private even if its command is public.
    private: bool = False
    # From `message_body`, in place of the first three.
    body: Payload | None = None
    provisional_id: int = 0
    form: Payload | None = None
    # These act on the message whose button was pressed.
    edits: bool = False
    deletes: bool = False

    @classmethod
    def in_parts(cls, markdown: str) -> "Reply":
        """As many messages as it takes, within reason."""
        first, *rest = islice(split(markdown, MAX_CONTENT), MAX_PARTS)
        return cls(first, follow_ups=[cls(each) for each in rest])

    @property
    def is_empty(self) -> bool:
        return not (self.content or self.embeds or self.file or self.body)


Handler = Callable[[CommandUsed], Reply]


@dataclass(frozen=True)
class SlashCommand:
    path: str
    description: Label
    handler: Handler
    options: Sequence[Option] = ()
    # Declared, not returned, because a slow command is deferred before its handler ends.
    private: bool = False
    # Also in DMs and on servers that no team has claimed.
    anywhere: bool = False
    needs: Permission | None = None
    # A form cannot follow a deferral, so such a command is given longer.
    opens_form: bool = False


_commands: dict[str, SlashCommand] = {}
_groups: dict[str, Label] = {}
_finders: list[Callable[[CommandUsed], SlashCommand | None]] = []


def slash_command(path: str, description: Label, **details: Any) -> Callable[[Handler], Handler]:
    """The handler runs in a thread, in the caller's language. It may raise `Refused`, which is shown privately."""

    def register(handler: Handler) -> Handler:
        _commands[path] = SlashCommand(path, description, handler, **details)
        return handler

    return register


def command_group(path: str, description: Label) -> None:
    """Describe the first words that several commands share, such as "personal"."""
    _groups[path] = description


def finds_server_commands(
    finder: Callable[[CommandUsed], SlashCommand | None],
) -> Callable[[CommandUsed], SlashCommand | None]:
    _finders.append(finder)
    return finder


def built_in_commands() -> dict[str, SlashCommand]:
    import_offered("slash_commands")
    return _commands


def find_command(call: CommandUsed) -> SlashCommand | None:
    """A server's own command keeps working when a later release brings a built-in of its name."""
    built_in = built_in_commands().get(call.path)
    if built_in and not call.is_server_command:
        return built_in
    return next(filter(None, (find(call) for find in _finders)), built_in)


def global_definitions() -> list[Payload]:
    """The built-in commands as Discord registers them."""
    definitions = []
    for name, commands in _by_word(list(built_in_commands().values()), 0).items():
        definition = {**_definition(name, commands, 0), "type": 1}
        definition["contexts"] = [IN_SERVERS, IN_DMS] if any(c.anywhere for c in commands) else [IN_SERVERS]
        if commands[0].needs and all(command.needs == commands[0].needs for command in commands):
            definition["default_member_permissions"] = int(commands[0].needs)
        definitions.append(definition)
    return definitions


def _by_word(commands: list[SlashCommand], depth: int) -> dict[str, list[SlashCommand]]:
    groups: dict[str, list[SlashCommand]] = {}
    for command in sorted(commands, key=lambda command: command.path):
        groups.setdefault(command.path.split()[depth], []).append(command)
    return groups


def _definition(name: str, commands: list[SlashCommand], depth: int) -> Payload:
    words = commands[0].path.split()
    if len(words) == depth + 1:
        options = [option_definition(option) for option in commands[0].options]
        return {"type": 1, "name": name, **_translated("description", commands[0].description), "options": options}
    options = [_definition(word, group, depth + 1) for word, group in _by_word(commands, depth + 1).items()]
    return {
        "type": 2,
        "name": name,
        **_translated("description", _groups[" ".join(words[: depth + 1])]),
        "options": options,
    }


def option_definition(option: Option) -> Payload:
    definition = {"type": int(option.type), "name": option.name, "required": option.required, **option.limits}
    if option.choices:
        definition["choices"] = [
            {"value": value, **_translated("name", label)} for value, label in option.choices.items()
        ]
    if option.suggest:
        definition["autocomplete"] = True
    return definition | _translated("description", option.description)


def _translated(key: str, text: Label) -> Payload:
    versions = {}
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            versions[DISCORD_LOCALES.get(code, code)] = str(text)
    english = versions.pop("en")
    others = {locale: version for locale, version in versions.items() if version != english}
    return {key: english} | ({f"{key}_localizations": others} if others else {})


def language_for(locale: str) -> str:
    """The language of ours that is nearest to one of Discord's locales."""
    try:
        return translation.get_supported_language_variant(locale.lower())
    except LookupError:
        return settings.LANGUAGE_CODE
