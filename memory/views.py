"""A host's own page for their profiles and memories. It is never shown to a team or to staff."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from memory import identities, writing
from memory.chat.undo import undo_unconfirmed
from memory.forms import MemoryForm, ProfileForm, ReachForm, key_of, reaches_for
from memory.models import Memory, Profile
from memory.profiles import change_profile
from memory.reach import ANYWHERE, Reach, reach_in_words
from proxy.links import confirm_links
from proxy.speakers import Speaker
from tomori.accounts.linking import proved_account
from tomori.accounts.models import HostAccount
from tomori.core.errors import NotAllowed, Refused
from tomori.saving.forms import one_save_at_a_time
from tomori.servers.models import Server
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest


def for_the_host(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: SignedInRequest, **parts: Any) -> HttpResponse:
        if (account := proved_account(request)) is None:
            context = {"discord_login": bool(settings.DISCORD_CLIENT_SECRET)}
            if request.method == "POST":
                raise NotAllowed(_("Type /dashboard in Discord and open its link in this browser, then try again."))
            return render(request, "memory/prove.html", context)
        # Before the view's transaction, since it asks PluralKit.
        confirm_links(account.pk)
        undo_unconfirmed()
        return one_save_at_a_time(view)(request, account, **parts)

    return guarded


@for_the_host
def identity(request: SignedInRequest, account: HostAccount) -> HttpResponse:
    speakers = [
        Speaker(account.pk, str(account)),
        *(Speaker(account.pk, each.shown_name, each, is_proxied=True) for each in identities.members_of(account.pk)),
    ]
    speaker = next((each for each in speakers if each.key == request.GET.get("identity", speakers[0].key)), None)
    if speaker is None:
        raise Http404
    profile, choices = identities.stored_profile(speaker), reaches_for(account.pk)
    sent = {request.POST.get("form"): posted(request)}
    forms: dict[str, ProfileForm | ReachForm] = {
        "profile_form": ProfileForm(
            sent.get("profile"), initial=vars(profile or Profile()), request=request, subject=_address_of(speaker)
        ),
        "new_form": MemoryForm(sent.get("new"), prefix="new", choices=choices, request=request),
        "reach_form": ReachForm(sent.get("reach"), prefix="all", choices=choices),
    }
    for form in (each for each in forms.values() if each.is_valid()):
        try:
            messages.success(request, _save(form, speaker))
            return redirect(_address_of(speaker))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    kept = list(profile.memories.select_related("persona").order_by("-pk")) if profile else []
    places = {reach: reach_in_words(reach) for reach in {each.reach for each in kept}}
    context = {
        "speakers": speakers,
        "speaker": speaker,
        "memories": [(each, places[each.reach]) for each in kept],
        "keeps_memories": identities.keeps_memories(speaker),
    }
    return render(request, "memory/identity.html", context | forms)


@transaction.atomic
def _save(form: ProfileForm | ReachForm, speaker: Speaker) -> str:
    profile, typed = identities.profile_to_change(speaker), form.cleaned_data
    if isinstance(form, ProfileForm):
        change_profile(profile, **{name: " ".join(text.split()) for name, text in typed.items()})
        form.record_author()
    elif isinstance(form, MemoryForm):
        identities.require_remembering(speaker)
        if not writing.remember(profile, typed["text"], typed["reach"], team_id=_team_id(typed["reach"])):
            return _("The bot already knew that, so nothing changed.")
    else:
        writing.set_reach(profile, list(profile.memories.all()), typed["reach"], team_id=_team_id(typed["reach"]))
    return _("Saved.")


@for_the_host
def memory(request: SignedInRequest, account: HostAccount, memory_id: int) -> HttpResponse:
    stored = get_object_or_404(Memory, pk=memory_id, profile__in=identities.profiles_of(account.pk))
    speaker = identities.owner_of(stored.profile, account.pk, str(account))
    if "forget" in request.POST:
        writing.forget(stored.profile, [stored])
        messages.success(request, _("Forgotten."))
        return redirect(_address_of(speaker))
    initial = {"text": stored.text, "reach": key_of(stored.reach)}
    choices = reaches_for(account.pk)
    form = MemoryForm(posted(request), initial=initial, choices=choices, current=stored.reach, request=request)
    if form.is_valid():
        try:
            _change(stored, form, speaker)
        except Refused as refusal:
            form.add_error("text", str(refusal))
        else:
            messages.success(request, _("Saved."))
            return redirect(_address_of(speaker))
    return render(request, "memory/memory.html", {"form": form, "speaker": speaker, "back": _address_of(speaker)})


def _change(stored: Memory, form: MemoryForm, speaker: Speaker) -> None:
    text, reach = form.cleaned_data["text"], form.cleaned_data["reach"]
    if text.split() != stored.text.split():
        identities.require_remembering(speaker)
        # The form shows the reach, so a correction made here does not narrow it.
        writing.correct(stored, text, ANYWHERE, team_id=stored.team_id)
    if reach != stored.reach:
        writing.set_reach(stored.profile, [stored], reach, team_id=_team_id(reach))
    form.record_author()


def _team_id(reach: Reach) -> int | None:
    return Server.objects.filter(pk=reach.server_id or 0).values_list("team", flat=True).first()


def _address_of(speaker: Speaker) -> str:
    return f"{reverse('my_memories')}?identity={speaker.key}"
