from django.urls import reverse
from django.utils.translation import gettext as _

from graphs.document.graph import Graph
from graphs.editor.notices import Notice
from graphs.language.catalogue import CardType, card_types
from graphs.levels.level_trigger import LevelTrigger
from graphs.levels.xp import settings_of
from graphs.models import SavedGraph


def levels_are_off(saved: SavedGraph, graph: Graph) -> Notice | None:
    types = (card_types().get(card.type, CardType) for card in graph.cards)
    if (
        not (saved.is_first or any(issubclass(each, LevelTrigger) for each in types))
        or settings_of(saved.server).enabled
    ):
        return None
    text = _("Levels are off on this server, so nobody earns XP by chatting.")
    return Notice(text, _("Turn levels on"), reverse("api_levels", args=[saved.server_id]), {"enabled": True})


finders = [levels_are_off]
