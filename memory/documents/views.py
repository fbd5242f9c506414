from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from memory.documents.forms import DocumentForm
from memory.documents.indexing import index
from memory.documents.models import Document
from proxy.audience import public_channels
from tomori.saving.forms import one_save_at_a_time
from tomori.servers.access import editable_server_for, may_edit, server_for
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest


def documents(request: SignedInRequest, server_id: int) -> HttpResponse:
    server = server_for(request.user, server_id)
    rows = list(server.documents.defer("text").annotate(size=Count("passages")).order_by("title", "pk"))
    channels = server.channels.in_bulk({each.channel_id for each in rows if each.channel_id})
    public = {None, *(each.pk for each in public_channels(server, channels))}
    listed = [(each, channels.get(each.channel_id), each.channel_id in public) for each in rows]
    context = {"server": server, "can_edit": may_edit(request.user, server), "documents": listed}
    return render(request, "documents/list.html", context)


@one_save_at_a_time
def document(request: SignedInRequest, server_id: int, document_id: int | None = None) -> HttpResponse:
    """Only editors may open one, since its text may be meant for a private channel."""
    server = editable_server_for(request.user, server_id)
    edited = get_object_or_404(server.documents, pk=document_id) if document_id else Document(server=server)
    if document_id and "delete" in request.POST:
        edited.delete()
        messages.success(request, _("The document is deleted."))
        return redirect("documents", server.pk)
    form = DocumentForm(posted(request), edited, request)
    if form.is_valid():
        index(form.save())
        form.record_author()
        messages.success(request, _("Saved."))
        return redirect("documents", server.pk)
    return render(request, "documents/document.html", {"server": server, "form": form, "is_new": not document_id})
