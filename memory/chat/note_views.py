from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from memory import note_writing, writing
from memory.models import ServerNote
from memory.notes import allowed_notes, memory_is_on
from memory.reach import Extent
from tomori.errors import Refused
from tomori.pages import SignedInRequest
from tomori.servers.access import may_edit, require_edit, server_for
from tomori.servers.models import Channel, Server


@dataclass(frozen=True)
class ListedNote:
    """`is_withheld` means that its writer's privacy keeps it from the model and from the team."""

    note: ServerNote
    channel: Channel | None
    is_withheld: bool


def notes(request: SignedInRequest, server_id: int, note_id: int | None = None) -> HttpResponse:
    server = server_for(request.user, server_id)
    note = get_object_or_404(server.notes, pk=note_id) if note_id else None
    text, error, can_edit = request.POST.get("text", ""), "", may_edit(request.user, server)
    if request.method == "POST":
        require_edit(request.user, server)
        try:
            if note is None:
                note_writing.add_note(server, text)
            elif "delete" in request.POST:
                note_writing.delete_note(note)
            else:
                note_writing.save_for_team(note, text, in_whole_server="whole_server" in request.POST)
        except Refused as refusal:
            error = str(refusal)
        else:
            messages.success(request, _("The note is deleted.") if "delete" in request.POST else _("Saved."))
            return redirect("server_notes", server.pk)
    context = {
        "server": server,
        "can_edit": can_edit,
        "has_memory": memory_is_on(server),
        "notes": _listed(server, can_edit=can_edit),
        "max_length": writing.MAX_LENGTH,
        "refused": {"id": note_id, "text": text, "error": error} if error else None,
    }
    return render(request, "chat/notes.html", context)


def _listed(server: Server, *, can_edit: bool) -> list[ListedNote]:
    """A teammate who may not edit the server sees only what the whole server may hear."""
    allowed = allowed_notes(server)
    current = [note for note in server.notes.all() if not any(other.replaces(note) for other in allowed)]
    channels = server.channels.in_bulk({note.channel_id for note in current if note.channel_id})
    return [
        ListedNote(note, channels.get(note.channel_id), note not in allowed)
        for note in current
        if can_edit or (note in allowed and note.reach.extent == Extent.SERVER)
    ]
