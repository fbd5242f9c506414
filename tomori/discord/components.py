"""Builds buttons, select menus and forms in Discord's format, and finds the handler for each use."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tomori.core.offers import import_offered
from tomori.core.text import shorten
from tomori.discord.events import ComponentUsed, Payload
from tomori.discord.slash import Reply

ROW, BUTTON, SELECT, TEXT_INPUT, LABEL = 1, 2, 3, 4, 18
BUTTON_STYLES = {"blue": 1, "grey": 2, "green": 3, "red": 4}
LINK_STYLE = 5
MAX_ROWS = MAX_IN_A_ROW = MAX_QUESTIONS = 5
MAX_BUTTON_LABEL, MAX_URL = 80, 512
MAX_OPTIONS, MAX_OPTION_LABEL, MAX_PLACEHOLDER = 25, 100, 150
MAX_FORM_LABEL, MAX_ANSWER = 45, 4000
CUSTOM_EMOJI = re.compile(r"<(a?):(\w{2,32}):([0-9]{15,19})>")


@dataclass(frozen=True)
class ComponentHandler:
    """`handler` runs in a thread, in the member's language. It may raise `Refused`, which is shown privately."""

    handler: Callable[[ComponentUsed], Reply]
    private: bool = False
    opens_form: bool = False


Finder = Callable[[ComponentUsed], ComponentHandler | None]
_finders: list[Finder] = []


def finds_components(finder: Finder) -> Finder:
    """For an app's `slash_commands` module."""
    _finders.append(finder)
    return finder


def find_handler(use: ComponentUsed) -> ComponentHandler | None:
    import_offered("slash_commands")
    return next(filter(None, (find(use) for find in _finders)), None)


def button(custom_id: str, label: str, *, style: str, emoji: str = "", url: str = "") -> Payload:
    parts: Payload = {"type": BUTTON, "label": shorten(label, MAX_BUTTON_LABEL) or "…"}
    if custom := CUSTOM_EMOJI.fullmatch(emoji):
        parts["emoji"] = {"name": custom[2], "id": custom[3], "animated": bool(custom[1])}
    elif emoji:
        parts["emoji"] = {"name": emoji}
    return parts | (
        {"style": LINK_STYLE, "url": url} if url else {"style": BUTTON_STYLES[style], "custom_id": custom_id}
    )


def select_menu(custom_id: str, options: Sequence[tuple[str, str]], *, placeholder: str, most: int) -> Payload:
    """Each option is a value and its label."""
    listed = [{"value": value, "label": shorten(label, MAX_OPTION_LABEL)} for value, label in options]
    menu = {"type": SELECT, "custom_id": custom_id, "options": listed, "max_values": min(most, len(options))}
    return menu | ({"placeholder": shorten(placeholder, MAX_PLACEHOLDER)} if placeholder else {})


def rows(menu: Payload | None, buttons: Sequence[Payload]) -> list[Payload]:
    """A menu fills a row."""
    groups = [list(buttons[start : start + MAX_IN_A_ROW]) for start in range(0, len(buttons), MAX_IN_A_ROW)]
    return [{"type": ROW, "components": group} for group in ([[menu]] if menu else []) + groups]


def question(custom_id: str, label: str, *, long: bool, required: bool, max_length: int, value: str = "") -> Payload:
    answer = {"type": TEXT_INPUT, "custom_id": custom_id, "style": 2 if long else 1, "required": required}
    return {
        "type": LABEL,
        "label": label,
        "component": answer | {"max_length": max_length} | ({"value": value} if value else {}),
    }


def form(custom_id: str, title: str, questions: Sequence[Payload]) -> Payload:
    return {"custom_id": custom_id, "title": title, "components": list(questions)}
