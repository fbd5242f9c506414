"""What every dashboard page shares."""

from collections.abc import Callable
from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from tomori.core.errors import Refused
from tomori.core.text import Label
from tomori.teams.models import User


class SignedInRequest(HttpRequest):
    """Every page needs a sign-in unless it is marked `login_not_required`."""

    user: User


@dataclass(frozen=True)
class MenuItem:
    """An entry of the side menu. An app lists them in its `routes.py`, as `team_menu` and `server_menu`."""

    label: Label
    route: str
    icon: str
    order: int
    sandbox_only: bool = False
    editors_only: bool = False
    # For a badge in a server's menu: takes the user and the server's id. It is called for every page.
    count_failures: Callable[[User, int], int] | None = None


def is_sent_by_script(request: HttpRequest) -> bool:
    """Such a POST leaves its page on screen, with all that was typed, until it has succeeded."""
    return request.method == "POST" and "X-Submission" in request.headers


class RefusalMiddleware(MiddlewareMixin):
    # As the innermost middleware, this keeps all of them on the view's thread. Otherwise each switches threads twice.
    async_capable = False

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refused):
            return None
        came_from = request.headers.get("Referer", "")
        has_left_its_page = request.method == "POST" and not is_sent_by_script(request)
        if has_left_its_page and url_has_allowed_host_and_scheme(came_from, {request.get_host()}):
            messages.error(request, str(error))
            return redirect(came_from)
        return render(request, "refused.html", {"reason": str(error)}, status=error.status)
