"""A server's AI Memory switch, and which of its notes may be read where."""

from memory.models import MemorySettings, ServerNote
from memory.reach import Extent
from proxy.speakers import Speaker, hosts_of, is_opted_in, strictest_privacy
from tomori.accounts.models import Privacy
from tomori.servers.models import Server


def memory_is_on(server: Server) -> bool:
    return not MemorySettings.objects.filter(server=server, enabled=False).exists()


def switch_memory(server: Server, *, on: bool) -> None:
    """Turning it off deletes nothing."""
    MemorySettings.objects.update_or_create(server=server, defaults={"enabled": on})


def notes_for(server: Server, channel_id: int | None = None) -> list[ServerNote]:
    """What a model may read in one channel, or in front of the whole server. Newest first; none with AI Memory off."""
    return notes_reaching(server, channel_id) if memory_is_on(server) else []


def notes_reaching(server: Server, channel_id: int | None) -> list[ServerNote]:
    """`notes_for`, for a caller that has checked `memory_is_on`."""
    here = [
        note
        for note in allowed_notes(server)
        if (note.reach.includes(server.pk, channel_id) if channel_id else note.reach.extent == Extent.SERVER)
    ]
    newest = {note.first_id: note for note in sorted(here, key=lambda note: note.pk)}
    return [note for note in here if note in newest.values()]


def allowed_notes(server: Server) -> list[ServerNote]:
    """The notes whose writers' privacy lets the bot use them. Newest first, replaced ones included."""
    notes = list(server.notes.select_related("member", "corrects__member"))
    hosts = hosts_of([writer for note in notes for writer in writers_of(note)])
    return [
        note
        for note in notes
        if all(
            strictest_privacy(hosts[writer.key]) == Privacy.MINIMAL and is_opted_in(writer, hosts[writer.key])
            for writer in writers_of(note)
        )
    ]


def writers_of(note: ServerNote) -> list[Speaker]:
    """The note's writer and, for a correction, the first text's writer, since a correction usually repeats
    that text."""
    texts = filter(None, [note, note.corrects])
    return [
        Speaker(each.account_id, "", each.member, is_proxied=bool(each.member)) for each in texts if each.account_id
    ]
