"""Opening a one-time link. Its page sends the secret in a POST, and the session then remembers which link that was.

Opening a link does not use it up, so neither a chat app's preview nor a reload can.
"""

from collections.abc import Callable
from functools import wraps

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tomori.teams.links import LinkGone, Purpose, usable_links
from tomori.teams.models import OneTimeLink
from tomori.teams.tokens import hash_secret

OPENED = "opened_links"
MAX_OPENED = 20

LinkView = Callable[[HttpRequest, OneTimeLink], HttpResponse]


def link_page(purpose: Purpose) -> Callable[[LinkView], Callable[[HttpRequest], HttpResponse]]:
    def decorate(view: LinkView) -> Callable[[HttpRequest], HttpResponse]:
        @login_not_required
        @wraps(view)
        def page(request: HttpRequest) -> HttpResponse:
            try:
                if "secret" in request.POST:
                    return _open(request, purpose)
                if "link" in request.GET:
                    return view(request, _opened_link(request, purpose))
            except LinkGone as gone:
                return render(request, "teams/open_link.html", {"reason": str(gone)}, status=gone.status)
            return render(request, "teams/open_link.html")

        return page

    return decorate


def _open(request: HttpRequest, purpose: Purpose) -> HttpResponse:
    secret_hash = hash_secret(request.POST["secret"].strip().rpartition("#")[2])
    link = usable_links().filter(purpose=purpose, secret_hash=secret_hash).first()
    if link is None:
        raise LinkGone
    # Someone who planted this session's key must not gain the link through it.
    request.session.cycle_key()
    request.session[OPENED] = [*request.session.get(OPENED, []), [str(link.pk), secret_hash]][-MAX_OPENED:]
    return redirect(f"{request.path}?link={link.pk}")


def _opened_link(request: HttpRequest, purpose: Purpose) -> OneTimeLink:
    secret_hash = dict(request.session.get(OPENED, [])).get(request.GET["link"], "")
    if link := usable_links().filter(purpose=purpose, secret_hash=secret_hash).first():
        return link
    raise LinkGone
