"""The server's half of frontend/src/shared/request.ts, through which pages send every form and API request."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from tomori.saving.models import Submission
from tomori.teams.models import User
from tomori.teams.tokens import hash_secret
from tomori.web.pages import is_sent_by_script

# These statuses mean that something was created or started. A page that shows a new secret is a 200, so it is never
# stored.
REMEMBERED = {201, 202, 204}


class SubmissionMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if is_sent_by_script(request):
            return (
                self.answer_once(request, request.user) if request.user.is_authenticated else HttpResponse(status=401)
            )
        response = self.get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            # Otherwise Back shows a page with values that are no longer the stored ones.
            add_never_cache_headers(response)
        return response

    def answer_once(self, request: HttpRequest, user: User) -> HttpResponse:
        key = hash_secret(f"{user.pk} {request.path} {request.headers['X-Submission']}")
        if known := Submission.objects.filter(key=key).first():
            headers = {"Location": known.location} if known.location else {}
            return HttpResponse(known.body, "application/json", known.status, headers=headers)
        response = self.get_response(request)
        if response.status_code == 302:
            # A script cannot read a redirect, and following it would use up the next page's messages.
            response.status_code = 204
        if response.status_code in REMEMBERED:
            answer = {"location": response.get("Location", ""), "body": response.content.decode()}
            Submission.objects.bulk_create(
                [Submission(key=key, user=user, status=response.status_code, **answer)], ignore_conflicts=True
            )
        return response
