from django.urls import reverse

from graphs.models import SavedGraph


def editor_url(saved: SavedGraph) -> str:
    """The page on which a graph is edited."""
    if saved.is_command:
        command = getattr(saved, "command", None)
        return reverse("custom_command_graph", args=[saved.server_id, command.pk]) if command else ""
    if saved.is_first:
        return reverse("reward_graph", args=[saved.server_id])
    return reverse("graph", args=[saved.server_id, saved.pk])
