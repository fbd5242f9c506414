"""The other pages to which an answer can send a person. The model picks a name, and never supplies an address."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.urls import NoReverseMatch, reverse
from django.utils.translation import gettext_lazy as _

from graphs.custom_commands.models import CustomCommand
from graphs.document.graph import Kind
from graphs.models import SavedGraph
from tomori.core.text import Label

SUGGEST_PAGE = "suggest_page"


@dataclass(frozen=True)
class Page:
    url_name: str
    button: Label
    # What is done there, for the model.
    purpose: str
    # The kinds of graph from whose editor it is offered.
    kinds: Sequence[Kind] = ("reward", "command")
    # The page's address includes the command whose graph is on screen.
    is_of_the_command: bool = False

    @property
    def exists(self) -> bool:
        try:
            return bool(self.path(1, lambda: 1))
        except NoReverseMatch:
            return False

    def path(self, server_id: int, command_id: Callable[[], int]) -> str:
        return reverse(self.url_name, args=[server_id, command_id()] if self.is_of_the_command else [server_id])


PAGES = {
    "levels": Page(
        "level_settings",
        _("Open Levels"),
        "XP for chatting, its cooldown, multipliers, no-XP roles and channels, the curve, announcing every level-up",
    ),
    "role_sync": Page("level_roles", _("Open Reward roles"), "give roles for levels reached in the past"),
    "leaderboard": Page("leaderboard", _("Open the leaderboard"), "correct someone's XP"),
    "values": Page("values", _("Open Values"), "see or correct stored values"),
    "rewards": Page(
        "reward_graph", _("Open Level rewards"), "react to levels, joins, boosts, messages, Wordle", ["command"]
    ),
    "command_settings": Page(
        "custom_command",
        _("Open the command's settings"),
        "this command's options, name, allowed roles, private replies",
        ["command"],
        is_of_the_command=True,
    ),
    "new_command": Page("new_custom_command", _("Make a new command"), "a new /command"),
    "commands": Page("custom_commands", _("Open Custom commands"), "change another /command"),
    "chat": Page("chat_settings", _("Open Chat"), "the bot's AI chat and persona"),
}


def pages_for(kind: Kind) -> dict[str, Page]:
    return {name: page for name, page in PAGES.items() if kind in page.kinds and page.exists}


def split_off_page(operations: Any) -> tuple[Any, str]:
    """The operations that edit the graph, and the name of the first page that the others suggest."""
    if not isinstance(operations, list):
        return operations, ""
    suggestions = [each for each in operations if isinstance(each, dict) and each.get("op") == SUGGEST_PAGE]
    names = (name for each in suggestions if (name := str(each.get("page"))) in PAGES)
    return [each for each in operations if each not in suggestions], next(names, "")


def path_of(name: str, saved: SavedGraph, kind: Kind) -> str:
    """Empty for a page that is not on offer from this graph."""
    page = pages_for(kind).get(name)
    return page.path(saved.server_id, lambda: CustomCommand.objects.get(graph=saved).pk) if page else ""
