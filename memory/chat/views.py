from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from memory import writing
from memory.chat.forms import BlockForm, ChatSettingsForm
from memory.chat.models import Turn
from memory.chat.paying import endpoint_for_server
from memory.chat.places import block_fingerprint
from memory.notes import memory_is_on
from tomori.errors import Refused
from tomori.llm.calls import ModelError
from tomori.pages import SignedInRequest
from tomori.servers.access import editable_server_for, may_edit, require_edit, server_for
from tomori.servers.models import Server

SHOWN_FAILURES = 10


def chat_settings(request: SignedInRequest, server_id: int) -> HttpResponse:
    server = server_for(request.user, server_id)
    is_block = "account" in request.POST
    if request.method == "POST":
        require_edit(request.user, server)
    form = ChatSettingsForm(request.POST if request.method == "POST" and not is_block else None, server)
    block_form = BlockForm(request.POST if is_block else None, server)
    if form.is_valid():
        with transaction.atomic():
            form.save()
        messages.success(request, _("Saved."))
        return redirect("chat_settings", server.pk)
    if block_form.is_valid():
        account_id, name = block_form.cleaned_data["account"]
        server.chat_blocks.update_or_create(
            fingerprint=block_fingerprint(account_id), defaults={"account_id": account_id, "name": name}
        )
        messages.success(request, _("Chat now ignores %(name)s.") % {"name": name or account_id})
        return redirect("chat_settings", server.pk)
    failures = list(server.chat_turns.filter(state=Turn.State.FAILED).order_by("-pk")[:SHOWN_FAILURES])
    channels = server.channels.in_bulk({turn.channel_id for turn in failures})
    context = {
        "server": server,
        "can_edit": may_edit(request.user, server),
        "form": form,
        "block_form": block_form,
        "blocks": server.chat_blocks.order_by("name", "pk"),
        "failures": [(turn, channels.get(turn.channel_id, "")) for turn in failures],
        "trouble": _why_no_model(server),
    }
    return render(request, "chat/settings.html", context)


def _why_no_model(server: Server) -> str:
    try:
        endpoint_for_server(server)
    except ModelError as error:
        return str(error)
    return ""


@require_POST
def unblock(request: SignedInRequest, server_id: int, block_id: int) -> HttpResponse:
    get_object_or_404(editable_server_for(request.user, server_id).chat_blocks, pk=block_id).delete()
    return redirect("chat_settings", server_id)


def notes(request: SignedInRequest, server_id: int, note_id: int | None = None) -> HttpResponse:
    server = server_for(request.user, server_id)
    note = get_object_or_404(server.notes, pk=note_id) if note_id else None
    text, error = request.POST.get("text", ""), ""
    if request.method == "POST":
        require_edit(request.user, server)
        try:
            if note and "delete" in request.POST:
                note.delete()
            elif note:
                writing.correct_note(note, text)
            else:
                writing.add_note(server, text)
        except Refused as refusal:
            error = str(refusal)
        else:
            messages.success(request, _("The note is deleted.") if "delete" in request.POST else _("Saved."))
            return redirect("server_notes", server.pk)
    context = {
        "server": server,
        "can_edit": may_edit(request.user, server),
        "has_memory": memory_is_on(server),
        "notes": server.notes.all(),
        "max_length": writing.MAX_LENGTH,
        "refused": {"id": note_id, "text": text, "error": error} if error else None,
    }
    return render(request, "chat/notes.html", context)
