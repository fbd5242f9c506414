"""{member} and its like. They are looked up by name, and nothing is evaluated."""

import re
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext_lazy as _

from graphs.document.fields import PLACEHOLDER_NAME
from graphs.language.effects import Text
from graphs.language.events import Mention, Situation
from graphs.language.facts import LEVEL, SERVER_NAME, XP, Fact
from tomori.discord import markdown
from tomori.discord.events import Member
from tomori.discord.messages import MAX_CONTENT

PLACEHOLDER = re.compile(rf"\{{({PLACEHOLDER_NAME})\}}")

# Discord takes 6,000 characters in an option. Once a text is this long, its further placeholders are left out.
MAX_FILLED = 14_000

ALWAYS_SUPPLIED = {
    "member": _("a mention of the member"),
    "name": _("the member's name"),
    "server": _("the server's name"),
    "level": _("the member's level"),
    "xp": _("the member's XP"),
}
FACTS: dict[str, Fact[Any]] = {"server": SERVER_NAME, "level": LEVEL, "xp": XP}


def is_supplied(name: str, situation: Situation) -> bool:
    return name in ALWAYS_SUPPLIED or name in situation.event.values


def value_of(name: str, situation: Situation) -> Any:
    """The event's own value comes first: after a level-up, {level} is the level that it reached."""
    if name in situation.event.values:
        return situation.event.values[name]
    if name in FACTS:
        return situation.facts[FACTS[name]]
    return {"member": situation.member, "name": situation.member.name}[name]


def as_text(value: Any) -> str:
    """A member, role or channel by its name, and a number with no exponent."""
    if isinstance(value, Member | Mention):
        return value.name or str(value if isinstance(value, Mention) else value.id)
    return format(Decimal(str(value)), "f") if isinstance(value, float) else str(value)


def fill_title(template: str, situation: Situation) -> str:
    """Discord draws no mention or Markdown in an embed's title, so nothing is escaped."""
    values = _values_for(template, situation)
    return PLACEHOLDER.sub(lambda match: as_text(values.get(match[1], match[0])), template).strip()


def fill(template: str, situation: Situation) -> Text:
    """Only {member} pings. What a member typed or is called stays text."""
    values, code = _values_for(template, situation), markdown.code_spans(template)
    content, position = "", 0
    for match in PLACEHOLDER.finditer(template):
        content, position = content + template[position : match.start()], match.end()
        if match[1] not in values:
            content += match[0]
        elif len(content) > MAX_FILLED:
            content += "…"
        elif fence := next((fence for span, fence in code if match.start() in span), None):
            content += markdown.escape_in_code(as_text(values[match[1]]), fence, before=content)
        else:
            content += _outside_code(match[1], values[match[1]], content)
    return Text(content + template[position:], ping=(situation.member.id,) if "{member}" in template else ())


def fill_messages(template: str, situation: Situation, *, limit: int = MAX_CONTENT) -> list[Text]:
    """As many messages as it takes, so that nothing that a member typed is lost."""
    text = fill(template, situation)
    return [Text(part, text.ping) for part in markdown.split(text.content, limit)]


def _values_for(template: str, situation: Situation) -> dict[str, Any]:
    return {name: value_of(name, situation) for name in PLACEHOLDER.findall(template) if is_supplied(name, situation)}


def _outside_code(name: str, value: Any, before: str) -> str:
    if markdown.ends_in_link(before):
        return markdown.escape_in_link(as_text(value), before=before)
    if isinstance(value, Member):
        return f"<@{value.id}>"
    if not isinstance(value, str):
        return str(value) if isinstance(value, Mention) else as_text(value)
    text = markdown.escape_name(value) if name in ALWAYS_SUPPLIED else markdown.escape(value, before=before)
    # A lone backslash in the template would undo the first escape.
    follows_backslash = (len(before) - len(before.rstrip("\\"))) % 2
    return "\\" + text if follows_backslash and text.startswith("\\") else text
