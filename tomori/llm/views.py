from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tomori.core.errors import NotAllowed
from tomori.llm.calls import ModelError
from tomori.llm.endpoints import allowed_models, endpoint_for, platform_endpoint, why_no_model
from tomori.llm.forms import EndpointForm, PlatformEndpointForm, TeamEndpointForm
from tomori.llm.model_client import list_models
from tomori.llm.models import Payer, PlatformEndpoint, TeamEndpoint
from tomori.llm.usage_report import months_of
from tomori.saving.forms import one_save_at_a_time
from tomori.teams.access import team_for
from tomori.teams.models import Team
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest


def _forms(request: SignedInRequest, team: Team) -> dict[str, EndpointForm]:
    """The forms that this person may use. Only the one that was posted is bound."""
    sent = {request.POST.get("form"): posted(request)}
    forms: dict[str, EndpointForm] = {}
    if request.user.is_superuser and not settings.LLM_BASE_URL:
        forms["platform"] = PlatformEndpointForm(
            sent.get("platform"),
            instance=PlatformEndpoint.objects.first(),
            request=request,
            subject="platform endpoint",
        )
    if team.owner_id == request.user.pk:
        row = TeamEndpoint.objects.filter(team=team).first() or TeamEndpoint(team=team)
        forms["team"] = TeamEndpointForm(sent.get("team"), instance=row, request=request)
    if request.method == "POST" and request.POST.get("form") not in forms:
        raise NotAllowed(_("Only the team's owner can do this."))
    return forms


@one_save_at_a_time
def model_settings(request: SignedInRequest, slug: str) -> HttpResponse:
    team = team_for(request.user, slug)
    forms = _forms(request, team)
    for form in forms.values():
        if form.is_valid():
            key_was_dropped = form.instance.key and not form.key() and not form.cleaned_data["remove_key"]
            form.save()
            form.record_author()
            messages.success(request, _("Saved."))
            if key_was_dropped:
                messages.info(request, _("The saved key was for another address, so it was removed."))
            return redirect("model_settings", slug)
    trouble = why_no_model(team)
    context = {"team": team, "forms": forms, "trouble": trouble, "model": None if trouble else endpoint_for(team).model}
    return render(request, "llm/model_settings.html", context)


@require_POST
def models(request: SignedInRequest, slug: str) -> HttpResponse:
    form = _forms(request, team_for(request.user, slug))[request.POST["form"]]
    if faults := [fault for name, faults in form.errors.items() if name != "model" for fault in faults]:
        return JsonResponse({"detail": str(faults[0])}, status=400)
    form.cleaned_data["model"] = ""
    endpoint = form.endpoint()
    try:
        if not endpoint.base_url:
            raise ModelError(_("Enter the endpoint's address first."))
        on_platform_key = isinstance(form, TeamEndpointForm) and endpoint.payer == Payer.PLATFORM
        return JsonResponse(
            {"models": allowed_models(platform_endpoint()) if on_platform_key else list_models(endpoint)}
        )
    except ModelError as error:
        return JsonResponse({"detail": str(error)}, status=400)


def usage(request: SignedInRequest, slug: str) -> HttpResponse:
    team = team_for(request.user, slug)
    props = {"team": slug, "months": [f"{month:%Y-%m}" for month in months_of(team)]}
    return render(request, "llm/usage.html", {"team": team, "props": props})
