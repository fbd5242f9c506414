"""The rows that a live graph's Panel and Webhook cards have."""

from graphs.cards.messages import Panel as PanelCard
from graphs.cards.webhook import WebhookReceived
from graphs.document.graph import Graph
from graphs.models import Panel, SavedGraph, Webhook


def keep_card_rows(saved: SavedGraph, graph: Graph) -> None:
    """After a save. A job then posts, edits or deletes each panel's message."""
    panels, webhooks = (
        [card.id for card in graph.cards if card.type == each.type] for each in (PanelCard, WebhookReceived)
    )
    Webhook.objects.filter(graph=saved).exclude(card__in=webhooks).delete()
    Panel.objects.filter(graph=saved).exclude(card__in=panels).update(is_in_graph=False, is_stale=True)
    for card_id in panels:
        details = {"server_id": saved.server_id, "is_in_graph": True, "is_stale": True}
        Panel.objects.update_or_create(graph=saved, card=card_id, defaults=details)
