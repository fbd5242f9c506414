"""A server's AI Memory switch, and its notes."""

from memory.models import MemorySettings
from tomori.servers.models import Server
from tomori.text import shorten


def memory_is_on(server: Server) -> bool:
    return not MemorySettings.objects.filter(server=server, enabled=False).exists()


def switch_memory(server: Server, *, on: bool) -> None:
    """Turning it off deletes nothing."""
    MemorySettings.objects.update_or_create(server=server, defaults={"enabled": on})


def newest_notes(server: Server, *, count: int = 20, length: int = 300) -> list[str]:
    """Newest first, and none while AI Memory is off."""
    if not memory_is_on(server):
        return []
    return [shorten(text, length) for text in server.notes.values_list("text", flat=True)[:count]]
