from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from tomori.installation.forms import PassphraseForm
from tomori.sandbox.hosting import add_sandbox_server, is_running
from tomori.teams.forms import NewUserForm, OperatorForm, SignInForm
from tomori.teams.link_pages import link_page
from tomori.teams.links import LinkGone, Purpose, has_operator, use_up
from tomori.teams.models import Membership, OneTimeLink, User
from tomori.teams.recovery import sign_in_without_password
from tomori.teams.teams import create_team
from tomori.web.forms import posted


class SignInView(LoginView):
    form_class = SignInForm
    template_name = "teams/sign_in.html"
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(discord_login=bool(settings.DISCORD_CLIENT_SECRET), **kwargs)


@link_page(Purpose.OPERATOR)
def operator_link(request: HttpRequest, link: OneTimeLink) -> HttpResponse:
    if has_operator():
        raise LinkGone
    form = OperatorForm(posted(request), instance=User(is_staff=True, is_superuser=True))
    passphrase = PassphraseForm(posted(request))
    if not all([form.is_valid(), passphrase.is_valid()]):
        return render(request, "teams/operator_link.html", {"form": form, "passphrase": passphrase})
    with transaction.atomic():
        use_up(link)
        passphrase.save()
        operator = form.save()
        team = create_team(name=form.cleaned_data["team_name"], owner=operator)
    if is_running():
        add_sandbox_server(team)
    login(request, operator)
    return redirect("team", team.slug)


@link_page(Purpose.SIGN_IN)
def sign_in_link(request: HttpRequest, link: OneTimeLink) -> HttpResponse:
    if link.user is None or not link.user.is_active:
        raise LinkGone
    if request.method != "POST":
        return render(request, "teams/sign_in_link.html", {"link": link})
    use_up(link)
    sign_in_without_password(request, link.user)
    if link.user.has_usable_password():
        messages.info(
            request, _("If you have forgotten your password, set a new one on your account page within an hour.")
        )
    return redirect("home")


@link_page(Purpose.INVITATION)
def invitation_link(request: HttpRequest, link: OneTimeLink) -> HttpResponse:
    assert link.team
    if link.team.members.filter(pk=request.user.pk).exists():
        # An owner who checks their own invitation should not use it up.
        return render(request, "teams/invitation_link.html", {"link": link, "already_in": True})
    form = None if request.user.is_authenticated else NewUserForm(posted(request))
    if request.method != "POST" or (form and not form.is_valid()):
        return render(request, "teams/invitation_link.html", {"link": link, "form": form})
    with transaction.atomic():
        use_up(link)
        user = form.save() if form else request.user
        assert isinstance(user, User)
        Membership.objects.get_or_create(team=link.team, user=user)
    login(request, user)
    return redirect("team", link.team.slug)
