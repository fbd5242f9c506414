from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from memory.chat.forms import PersonaForm
from memory.models import Persona
from tomori.core.errors import NotAllowed
from tomori.saving.forms import one_save_at_a_time
from tomori.servers.models import Server
from tomori.teams.access import team_for
from tomori.teams.models import User
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest


def may_write(user: User, persona: Persona) -> bool:
    """Changing a persona changes every server that uses it, so it takes the right to edit them all."""
    if persona.team.owner_id == user.pk:
        return True
    servers = Server.objects.filter(team=persona.team)
    editable = servers.filter(editors__user=user, editors__team=persona.team)
    using = servers.filter(chat_settings__persona=persona.pk or 0)
    return editable.exists() and not using.exclude(pk__in=editable).exists()


def personas(request: SignedInRequest, slug: str) -> HttpResponse:
    team = team_for(request.user, slug)
    context = {
        "team": team,
        "personas": team.personas.prefetch_related("speaks_in__server"),
        "can_write": may_write(request.user, Persona(team=team)),
    }
    return render(request, "chat/personas.html", context)


@one_save_at_a_time
def persona(request: SignedInRequest, slug: str, persona_id: int | None = None) -> HttpResponse:
    team = team_for(request.user, slug)
    edited = get_object_or_404(team.personas, pk=persona_id) if persona_id else Persona(team=team)
    can_write = may_write(request.user, edited)
    if request.method == "POST" and not can_write:
        raise NotAllowed(
            _("Writing a persona takes the right to edit every server that uses it. Ask the team's owner.")
        )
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
    context = {"team": team, "form": form, "is_new": not persona_id, "can_write": can_write}
    return render(request, "chat/persona.html", context)
