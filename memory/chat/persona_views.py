from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from memory.chat.forms import PersonaForm
from memory.chat.personas import may_write, require_write
from memory.models import Persona
from tomori.saving.forms import one_save_at_a_time
from tomori.teams.access import team_for
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest


def personas(request: SignedInRequest, slug: str) -> HttpResponse:
    team = team_for(request.user, slug)
    context = {
        "team": team,
        "personas": team.personas.prefetch_related("speaks_in__server", "channels__server"),
        "can_write": may_write(request.user, Persona(team=team)),
    }
    return render(request, "chat/personas.html", context)


@one_save_at_a_time
def persona(request: SignedInRequest, slug: str, persona_id: int | None = None) -> HttpResponse:
    team = team_for(request.user, slug)
    edited = get_object_or_404(team.personas, pk=persona_id) if persona_id else Persona(team=team)
    if request.method == "POST":
        require_write(request.user, edited)
    if persona_id and "delete" in request.POST:
        edited.delete()
        messages.success(request, _("The persona is deleted."))
        return redirect("personas", slug)
    form = PersonaForm(posted(request), edited, request)
    if form.is_valid():
        form.save()
        form.record_author()
        messages.success(request, _("Saved. A server picks its persona on its Chat page."))
        return redirect("personas", slug)
    context = {"team": team, "form": form, "is_new": not persona_id, "can_write": may_write(request.user, edited)}
    return render(request, "chat/persona.html", context)
