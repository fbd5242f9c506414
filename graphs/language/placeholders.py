"""Fills {member} and its like into a message. They are looked up by name, and nothing is evaluated."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import quote

from graphs.document.formulas import PLACEHOLDER
from graphs.document.values import MAX_TEXT, Mention, ValueType
from graphs.language.events import Situation
from graphs.language.facts import TIMEZONE, Facts
from graphs.language.message_effects import Text
from graphs.language.names import RESERVED, SPEAKER, UnknownName, is_left_out, look_up
from graphs.language.showing import RelativeTime, as_text, first_items, is_midnight
from tomori.discord import markdown
from tomori.discord.components import CUSTOM_EMOJI
from tomori.discord.messages import MAX_CONTENT

# Discord takes 6,000 characters in an option. Once a text is this long, its further placeholders are left out.
MAX_FILLED = 14_000


def fill_title(template: str, situation: Situation) -> str:
    """Discord draws no mention or Markdown in an embed's title, so nothing is escaped."""
    values = _values_for(template, situation)
    return PLACEHOLDER.sub(lambda match: as_text(values.get(match[1], match[0]), situation.facts), template).strip()


def fill_address(template: str, situation: Situation) -> str:
    """A placeholder at its start is a whole address. Any other is a part, and cannot change the rest."""
    values = _values_for(template, situation)

    def filled(match: re.Match[str]) -> str:
        text = as_text(values.get(match[1], ""), situation.facts)
        return quote(text, safe="") if match.start() else text

    return PLACEHOLDER.sub(filled, template)


def fill(template: str, situation: Situation) -> Text:
    """What a member typed or is called stays text."""
    values, code, facts = _values_for(template, situation), markdown.code_spans(template), situation.facts
    content, position = "", 0
    for match in PLACEHOLDER.finditer(template):
        content, position = content + template[position : match.start()], match.end()
        if match[1] not in values:
            content += match[0]
        elif len(content) > MAX_FILLED:
            content += "…"
        elif fence := next((fence for span, fence in code if match.start() in span), None):
            content += markdown.escape_in_code(as_text(values[match[1]], facts), fence, before=content)
        elif markdown.ends_in_link(content):
            content += markdown.escape_in_link(as_text(values[match[1]], facts), before=content)
        else:
            content += _as_markdown(match[1], values[match[1]], content, facts)
    return Text(content + template[position:], ping=_pinged(values, situation))


def _pinged(values: dict[str, Any], situation: Situation) -> tuple[int, ...]:
    """{member} pings, and so does the member that a "For each" is at. One that a member chose never does."""
    named = (values.get(name) for name in ("member", *situation.iteration.values))
    return tuple(
        dict.fromkeys(each.id for each in named if isinstance(each, Mention) and each.type == ValueType.MEMBER)
    )


def fill_messages(template: str, situation: Situation, *, limit: int = MAX_CONTENT) -> list[Text]:
    """As many messages as it takes, so that nothing that a member typed is lost."""
    text = fill(template, situation)
    return [Text(part, text.ping) for part in markdown.split(text.content, limit)]


def _values_for(template: str, situation: Situation) -> dict[str, Any]:
    values = {}
    for name in dict.fromkeys(PLACEHOLDER.findall(template)):
        with suppress(UnknownName):
            values[name] = "" if is_left_out(name, situation) else look_up(name, situation).or_empty
    return values


def _as_markdown(name: str, value: Any, before: str, facts: Facts) -> str:
    if isinstance(value, tuple):
        text = ""
        for item in first_items(value):
            text += ", " if text else ""
            if len(text) > MAX_TEXT:
                return f"{text}…"
            text += _as_markdown(name, item, before + text, facts)
        return text
    if isinstance(value, RelativeTime):
        return f"<t:{int(value.moment.timestamp())}:R>"
    # Discord shows a time in each reader's own zone, which would move a birthday to the day before.
    if isinstance(value, datetime) and not is_midnight(value, facts[TIMEZONE]):
        return f"<t:{int(value.timestamp())}:f>"
    if not isinstance(value, str):
        return value.markup if isinstance(value, Mention) else as_text(value, facts)
    if name == "emoji" and CUSTOM_EMOJI.fullmatch(value):
        return value
    is_a_name = name in (*RESERVED, SPEAKER) or name.endswith(".name")
    text = markdown.escape_name(value) if is_a_name else markdown.escape(value, before=before)
    # A lone backslash in the template would undo the first escape.
    follows_backslash = (len(before) - len(before.rstrip("\\"))) % 2
    return "\\" + text if follows_backslash and text.startswith("\\") else text
