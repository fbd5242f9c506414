"""The templates: small graphs to start from. Their roles and channels are left for the person to choose."""

from graphs.document.graph import Kind
from graphs.editor.starters import basics, with_messages, with_values
from graphs.editor.starters.building import Starter


def starters_for(kind: Kind) -> list[Starter]:
    if kind == "reward":
        return [*basics.rewards(), *with_messages.rewards()]
    return [*basics.commands(), *with_values.commands(), *with_messages.commands()]
