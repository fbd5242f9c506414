from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tomori.accounts.linking import sign_in_or_link, unlink
from tomori.teams.link_pages import link_page
from tomori.teams.links import Purpose, use_up
from tomori.teams.models import OneTimeLink
from tomori.web.pages import SignedInRequest

View = Callable[[HttpRequest], HttpResponse]


@link_page(Purpose.DISCORD)
def discord_link(request: HttpRequest, link: OneTimeLink) -> HttpResponse:
    assert link.account
    if request.method != "POST":
        return render(request, "accounts/discord_link.html", {"account": link.account})
    with transaction.atomic():
        use_up(link)
        sign_in_or_link(request, link.account.pk)
    messages.success(request, _("Your Discord account %(name)s is linked.") % {"name": link.account})
    return redirect("home")


@require_POST
def unlink_discord(request: SignedInRequest) -> HttpResponse:
    unlink(request.user)
    return redirect("profile")


def where_oauth_is_set_up(view: View) -> View:
    @login_not_required
    def guarded(request: HttpRequest) -> HttpResponse:
        if not settings.DISCORD_CLIENT_SECRET:
            raise Http404
        return view(request)

    return guarded
