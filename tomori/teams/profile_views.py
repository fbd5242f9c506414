from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tomori.teams.forms import TokenForm
from tomori.teams.recovery import may_reset_password, note_new_password
from tomori.teams.tokens import create_token
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest


def profile(request: SignedInRequest) -> HttpResponse:
    form, new_token = TokenForm(posted(request)), None
    if form.is_valid():
        form, new_token = TokenForm(), create_token(request.user, name=form.cleaned_data["name"])
    context = {
        "form": form,
        "new_token": new_token,
        "tokens": request.user.api_tokens.order_by("pk"),
        "discord_login": bool(settings.DISCORD_CLIENT_SECRET),
    }
    return render(request, "teams/profile.html", context)


def password(request: SignedInRequest) -> HttpResponse:
    needs_old_one = request.user.has_usable_password() and not may_reset_password(request)
    form_class = PasswordChangeForm if needs_old_one else SetPasswordForm
    form = form_class(request.user, posted(request))
    if not form.is_valid():
        return render(request, "teams/password.html", {"form": form})
    form.save()
    update_session_auth_hash(request, request.user)
    note_new_password(request, request.user)
    messages.success(request, _("Your password is set."))
    return redirect("profile")


@require_POST
def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.api_tokens, pk=token_id).delete()
    return redirect("profile")
