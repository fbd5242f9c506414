from django.urls import reverse
from django.utils.translation import gettext as _

from graphs.document.graph import Graph
from graphs.editor.notices import Notice
from graphs.levels.xp import settings_of
from graphs.models import SavedGraph


def levels_are_off(saved: SavedGraph, graph: Graph) -> Notice | None:
    if saved.kind != SavedGraph.Kind.REWARD or settings_of(saved.server).enabled:
        return None
    text = _("Levels are off on this server, so nobody earns XP by chatting.")
    return Notice(text, _("Turn levels on"), reverse("api_levels", args=[saved.server_id]), {"enabled": True})


finders = [levels_are_off]
