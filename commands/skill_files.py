"""Reads and writes SKILL.md. The format has no commands, so we list them in `metadata` and give each a heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

import webencodings
import yaml
from django.utils.text import slugify
from django.utils.translation import gettext as _

from commands.models import MAX_DESCRIPTION, MAX_NAME
from commands.tools import MAX_RESULT
from tomori.core.errors import Refused
from tomori.core.text import grouped, shorten, storable

MAX_BYTES = 2**20
MAX_FRONT_MATTER = 32_000
MAX_COMMANDS = 100

FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)
HEADING = re.compile(r"^##[ \t]+/(\S+)[ \t]*$", re.MULTILINE)
CODE_OR_HEADING = re.compile(rf"^(?:```|~~~)|{HEADING.pattern}", re.MULTILINE)
# In an export, a space keeps a line of the instructions from being read as a command's heading.
INDENTED_HEADING = re.compile(r"^ ( *##[ \t]+/)", re.MULTILINE)
TITLE = re.compile(r"^#[ \t]+(.{1,200})", re.MULTILINE)
NAME_WORDS = 4
# A key whose value is unquoted prose, with its indented lines. People write colons and #channels there.
PROSE = re.compile(
    r"""^([\w-]+:[ \t]+|description:[ \t]*\n[ \t]+)((?:[^\s"'\[{|>&!#].*|\[[^]\n]*\] .*)(?:\n[ \t]+\S.*)*)""",
    re.MULTILINE,
)


@dataclass(frozen=True)
class CommandText:
    name: str
    description: str
    instructions: str = ""


@dataclass(frozen=True)
class SkillText:
    name: str
    description: str
    instructions: str
    commands: list[CommandText]
    extras: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list, compare=False)

    @property
    def has_sections(self) -> bool:
        """A skill that is just one command of its own name is a plain SKILL.md."""
        return self.commands != [CommandText(self.name, self.description)]


class BadSkillFile(Refused):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(_("line %(line)d: %(cause)s") % {"line": line, "cause": cause})


def command_name(text: str) -> str:
    """What can be typed after a slash, and what every endpoint takes as the name of a tool."""
    return slugify(re.sub(r"[_:./]", "-", text))[:MAX_NAME].strip("-")


def read_skill(file: IO[bytes], *, default_name: str = "") -> SkillText:
    text = _text_of(file)
    front, first_line, body = _split(text)
    keys = _front_matter(front, first_line)
    description = " ".join(_string(keys.pop("description", "")).split())
    if not description:
        raise BadSkillFile(first_line, _("The front matter needs a “description” that says what the skill does."))
    written = _string(keys.pop("name", ""))
    name = command_name(written) or command_name(default_name) or _name_from(body, description)
    warnings = [] if name == written else [_("It is named “%(name)s” here.") % {"name": name}]
    if len(description) > MAX_DESCRIPTION:
        description = shorten(description, MAX_DESCRIPTION)
        warnings.append(_("Its description was cut to %(limit)d characters.") % {"limit": MAX_DESCRIPTION})
    extras = _extras(keys)
    listed = list(dict.fromkeys(re.findall(r"[^\s,/]+", extras.get("metadata", {}).pop("commands", ""))))
    headings = _headings(body, set(listed))
    instructions, commands = _sections(body, headings if listed else [], listed, first_line + front.count("\n"))
    warnings += _heading_warnings(headings, listed)
    commands = commands or [CommandText(name, description)]
    if any(len(instructions) + len(each.instructions) > MAX_RESULT for each in commands):
        warnings.append(_("The model is handed only its first %(limit)s characters.") % {"limit": grouped(MAX_RESULT)})
    return SkillText(name, description, instructions, commands, {k: v for k, v in extras.items() if v}, warnings)


def _name_from(body: str, description: str) -> str:
    """Derives a missing name, since a browser does not send the name of the file's folder."""
    title = TITLE.search(body)
    return (
        command_name(title[1] if title else "") or command_name(" ".join(description.split()[:NAME_WORDS])) or "skill"
    )


def _text_of(file: IO[bytes]) -> str:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise BadSkillFile(data.count(b"\n") + 1, _("The file goes past 1 MB here, the most that a skill may be."))
    try:
        text = re.sub(r"\r\n?", "\n", webencodings.decode(data, "utf-8", errors="strict")[0])
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadSkillFile(line, _("This is not UTF-8 text. Save the file as UTF-8.")) from None
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise BadSkillFile(line, _("There is a NUL character here. Save the file as plain UTF-8 text."))
    return text


def _split(text: str) -> tuple[str, int, str]:
    """The front matter, the number of the line that opens it, and the body."""
    before, *parts = FENCE.split(text, maxsplit=2)
    if before.strip() or not parts:
        raise BadSkillFile(1, _("A skill starts with a line of ---, then its name and description, then --- again."))
    first_line = before.count("\n") + 1
    if len(parts) == 1:
        raise BadSkillFile(first_line, _("The front matter that starts here is never closed by a line of ---."))
    if len(parts[0]) > MAX_FRONT_MATTER:
        limit = {"limit": grouped(MAX_FRONT_MATTER)}
        raise BadSkillFile(first_line, _("The front matter may be at most %(limit)s characters.") % limit)
    return parts[0], first_line, parts[1]


def _quoted(prose: re.Match[str]) -> str:
    # Elsewhere “ # ” starts a comment, as YAML says.
    text = prose[2] if prose[1].lower().startswith("description") else re.sub(r"[ \t]#[ \t].*", "", prose[2])
    words = " ".join(text.split()).replace("'", "''")
    # The number of lines is kept, so that a later error is reported at the right line.
    return f"{prose[1]}'{words}'" + "\n" * prose[2].count("\n")


def _front_matter(front: str, first_line: int) -> dict[str, Any]:
    source = PROSE.sub(_quoted, front)
    try:
        # This loader makes only strings, lists and maps, whatever the tags say.
        keys = yaml.load(source, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        is_unclosed = error.context_mark and "block" not in (error.context or "")
        mark = error.context_mark if is_unclosed else error.problem_mark
        cause = _("The front matter is not valid YAML: %(cause)s.") % {"cause": error.problem}
        raise BadSkillFile(first_line + (mark.line if mark else 0), cause) from None
    except yaml.reader.ReaderError as error:
        line = first_line + source.count("\n", 0, error.position)
        raise BadSkillFile(line, _("The front matter holds a control character. Remove it.")) from None
    except (RecursionError, ValueError, OverflowError):
        keys = None
    if not isinstance(keys, dict):
        raise BadSkillFile(first_line + 1, _("The front matter must be lines of “key: value”."))
    return {storable(key).lower(): value for key, value in keys.items()}


def _string(value: Any) -> str:
    words = value if isinstance(value, list) else [value]
    return storable(" ".join(dict.fromkeys(word for word in words if isinstance(word, str))).strip())


def _extras(keys: dict[str, Any]) -> dict[str, Any]:
    """Only flat text is kept: YAML's aliases can make a nested value enormous once it is written out."""
    metadata = keys.pop("metadata", None)
    extras: dict[str, Any] = {key: shorten(_string(value), MAX_DESCRIPTION) for key, value in keys.items()}
    if isinstance(metadata, dict):
        flat = {storable(key): _string(value) for key, value in metadata.items()}
        extras["metadata"] = {
            key: value if key == "commands" else shorten(value, MAX_DESCRIPTION) for key, value in flat.items() if value
        }
    return extras


def _headings(body: str, listed: set[str]) -> list[re.Match[str]]:
    """Finds the commands' headings. Inside a code block, a heading that is not listed is only an example."""
    headings, in_code = [], False
    for found in CODE_OR_HEADING.finditer(body):
        if not found[1]:
            in_code = not in_code
        elif found[1] in listed or not in_code:
            headings.append(found)
    return headings


def _heading_warnings(headings: list[re.Match[str]], listed: list[str]) -> Iterator[str]:
    if listed and not headings:
        yield _("None of its “commands” has a heading such as “## /name”, so it is one command.")
    elif headings and not listed:
        message = _("It is one command. To make a command of “## /%(name)s”, list it as “commands” under “metadata”.")
        yield message % {"name": shorten(headings[0][1], MAX_NAME)}
    elif unlisted := [f"/{command_name(each[1])}" for each in headings if each[1] not in listed]:
        yield _("These are not listed in “commands”, and became commands too: %(names)s.") % {
            "names": " ".join(unlisted)
        }


def _sections(
    body: str, headings: list[re.Match[str]], listed: list[str], first_line: int
) -> tuple[str, list[CommandText]]:
    """The instructions that all commands share, and each command."""
    if not headings:
        return body.strip(), []
    if max(len(listed), len(headings)) > MAX_COMMANDS:
        raise BadSkillFile(first_line, _("A skill may have at most %(limit)d commands.") % {"limit": MAX_COMMANDS})
    if missing := [name for name in listed if name not in {heading[1] for heading in headings}]:
        cause = _("“commands” lists %(name)s, but there is no heading “## /%(name)s”.") % {"name": missing[0]}
        raise BadSkillFile(first_line, cause)
    commands: dict[str, CommandText] = {}
    for heading, end in zip(headings, [*(each.start() for each in headings[1:]), len(body)], strict=True):
        name, line = command_name(heading[1]), first_line + body.count("\n", 0, heading.start())
        description, _gap, instructions = body[heading.end() : end].strip().partition("\n")
        if not name or name in commands:
            raise BadSkillFile(line, _("Each command needs a name of its own, in Latin letters, digits and hyphens."))
        if not 0 < len(description) <= MAX_DESCRIPTION:
            raise BadSkillFile(line, _("Under this heading, say in one short line what the command does."))
        commands[name] = CommandText(name, description.strip(), _unescaped(instructions))
    return _unescaped(body[: headings[0].start()]), list(commands.values())


def _unescaped(instructions: str) -> str:
    return INDENTED_HEADING.sub(r"\1", instructions).strip()


def _escaped(instructions: str) -> str:
    return re.sub(r"^(?= *##[ \t]+/)", " ", instructions, flags=re.MULTILINE)


def write_skill(skill: SkillText) -> str:
    keys: dict[str, Any] = {"name": skill.name, "description": skill.description, **skill.extras}
    parts = [skill.instructions]
    if skill.has_sections:
        keys["metadata"] = {**keys.get("metadata", {}), "commands": " ".join(each.name for each in skill.commands)}
        parts = [_escaped(skill.instructions)]
        for each in skill.commands:
            parts += [f"## /{each.name}", _escaped(each.description), _escaped(each.instructions)]
    front = yaml.safe_dump(keys, allow_unicode=True, sort_keys=False, width=MAX_FRONT_MATTER)
    return "\n\n".join(filter(None, [f"---\n{front}---", *parts])) + "\n"
