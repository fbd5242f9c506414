"""What a made-up member can choose from a menu."""

from collections.abc import Sequence
from typing import Any

from graphs.cards.interactions import MenuChosen
from graphs.cards.message_content import WritesMessage
from graphs.document.graph import Graph
from graphs.document.scope import Scope
from graphs.document.values import Mention, ValueType
from graphs.engine import runner
from graphs.language.catalogue import Trigger

CHOICE = "choice"
FROM_THE_CHOICE = (CHOICE, "choices", "role", "roles")


def values_of_choice(chosen: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """Each is an option's value and its label."""
    labels = tuple(label for _value, label in chosen)
    roles = tuple(Mention(value, f"@{label}") for value, label in chosen if value.startswith("<@&"))
    return {CHOICE: labels[0], "choices": labels, "role": roles[0] if roles else None, "roles": roles}


def options_for(trigger: Trigger, graph: Graph, scope: Scope) -> dict[str, str]:
    """By label, the values in the menus that this trigger listens to."""
    if not isinstance(trigger, MenuChosen):
        return {}
    options: dict[str, str] = {}
    for card in runner.compiled(graph).cards.values():
        if isinstance(card, WritesMessage) and card.menu and card.menu["name"] == trigger.name:
            options |= dict.fromkeys(card.menu["options"] or (), "")
            for role in card.menu["roles"] or ():
                options[scope.snapshot.role_name(role).removeprefix("@")] = Mention.of(ValueType.ROLE, role).markup
    return options
