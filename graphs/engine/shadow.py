"""What shadow mode means for a run's effects."""

from collections.abc import Sequence

from graphs.document.graph import Graph
from graphs.language.channel_effects import AddToThread, DeleteMessage, NeedsPermission
from graphs.language.effects import AddRole, Effect, MarkPassed, Pause, RemoveRole
from graphs.language.events import ON_PRIVATE_MESSAGE, Event
from graphs.language.message_effects import EditMessage, SendReply, SendsText

WRITES_TO_DISCORD = AddRole | RemoveRole | SendsText | NeedsPermission | AddToThread


def is_direct_answer(effect: Effect, event: Event) -> bool:
    """Of a command or a press, before any wait. Such an effect does not go through the outbox."""
    if isinstance(effect, EditMessage | DeleteMessage):
        return effect.message.id == event.message_id and bool(event.values.get(ON_PRIVATE_MESSAGE))
    return isinstance(effect, SendReply)


def unpaid_passages(graph: Graph, effects: Sequence[tuple[str, Effect]]) -> frozenset[str]:
    """Takes each effect with its card. Returns the "once" cards after which no XP and no stored value changes."""
    paying = {card for card, effect in effects if not isinstance(effect, WRITES_TO_DISCORD | Pause | MarkPassed)}
    passed = (card for card, effect in effects if isinstance(effect, MarkPassed))
    return frozenset(card for card in passed if not paying & graph.reached_from([card]))
