from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from memory import note_writing
from memory.chat.forms import NoteForm
from memory.models import ServerNote
from memory.notes import allowed_notes, memory_is_on
from memory.reach import Extent
from tomori.core.errors import Refused
from tomori.saving.forms import one_save_at_a_time
from tomori.servers.access import may_edit, require_edit, server_for
from tomori.servers.models import Channel, Server
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest


@dataclass(frozen=True)
class ListedNote:
    """`is_withheld` means that its writer's privacy keeps it from the model and from the team."""

    note: ServerNote
    channel: Channel | None
    is_withheld: bool


@one_save_at_a_time
def notes(request: SignedInRequest, server_id: int, note_id: int | None = None) -> HttpResponse:
    server = server_for(request.user, server_id)
    if request.method == "POST":
        require_edit(request.user, server)
    note = _current(server, note_id) if note_id else None
    form = NoteForm(posted(request), note, request)
    if note and "delete" in request.POST:
        note_writing.delete_note(note)
        messages.success(request, _("The note is deleted."))
        return redirect("server_notes", server.pk)
    if note and form.is_bound and note not in allowed_notes(server):
        raise NoteIsGone
    if form.is_valid():
        text, allow_names = form.cleaned_data["text"], "allow_names" in request.POST
        try:
            if note:
                is_widened = "whole_server" in request.POST
                note_writing.save_for_team(note, text, in_whole_server=is_widened, allow_names=allow_names)
            else:
                note_writing.add_note(server, text, allow_names=allow_names)
        except Refused as refusal:
            form.may_overrule = isinstance(refusal, note_writing.NamesSomeone)
            form.add_error("text", str(refusal))
        else:
            form.record_author()
            messages.success(request, _("Saved."))
            return redirect("server_notes", server.pk)
    can_edit = may_edit(request.user, server)
    context = {
        "server": server,
        "can_edit": can_edit,
        "has_memory": memory_is_on(server),
        "new_form": NoteForm(None, None, request) if note else form,
        "notes": [
            (each, form if each.note == note else NoteForm(None, each.note, request))
            for each in _listed(server, can_edit=can_edit)
        ],
    }
    return render(request, "chat/notes.html", context)


class NoteIsGone(Refused):
    status = 404

    def __init__(self) -> None:
        super().__init__(_("This note was deleted or replaced meanwhile. To keep your text, add it as a new note."))


def _current(server: Server, note_id: int) -> ServerNote:
    """The note, or the correction that has taken its place since the page was drawn."""
    if (note := server.notes.filter(pk=note_id).first()) is None:
        raise NoteIsGone
    corrections = [each for each in allowed_notes(server) if each.replaces(note)]
    return max(corrections, key=lambda each: each.pk, default=note)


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
