"""Which ids the cards of an imported file keep, and with them their "once" counts."""

from graphs.document.graph import Graph, read_graph
from graphs.editor.transfer import move_to
from graphs.engine.diff import compare
from graphs.engine.matching import UNCHANGED, match_cards
from graphs.models import SavedGraph
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.versions import scope_of


def ids_to_keep(imported: Graph, saved: SavedGraph) -> dict[str, str]:
    """For an import that replaces the graph. A backup of any of its versions keeps every id, as restoring would."""
    live = live_graph(saved)
    if not _is_backup(imported, saved):
        return match_cards(imported, live)
    # A card that has been made again since the backup has its current counts under its new id.
    matches = match_cards(imported, live, UNCHANGED)
    return {card_id: card_id for card_id in imported.by_id.keys() - matches.values()} | matches


def _is_backup(imported: Graph, saved: SavedGraph) -> bool:
    scope, links = scope_of(saved), [link.as_json() for link in imported.links]
    return any(
        not compare(move_to(read_graph(document), scope, [saved.server]), imported)
        for document in saved.versions.values_list("document", flat=True).iterator(20)
        if document["links"] == links
    )
