"""A "Webhook received" card's address: making one, and calls to it."""

from math import ceil

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import Http404
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.editor.tools_api import OneGraph
from graphs.models import Webhook
from graphs.runtime import webhooks
from tomori.core.addresses import public_url
from tomori.core.parsers import read_json
from tomori.web.api import Shape


class WebhookAddress(Shape):
    has_address = serializers.BooleanField()
    address = serializers.CharField(help_text="Only in the answer that makes it.")


class WebhookView(OneGraph):
    @extend_schema(responses=WebhookAddress)
    def get(self, request: Request, graph_id: int, card_id: str) -> Response:
        return Response({"has_address": Webhook.objects.filter(graph=self.saved, card=card_id).exists(), "address": ""})

    @extend_schema(request=None, responses=WebhookAddress)
    def post(self, request: Request, graph_id: int, card_id: str) -> Response:
        """Make a new secret address for this saved card. The earlier one stops working."""
        secret = webhooks.new_secret(self.saved, card_id, by=self.user)
        return Response({"has_address": True, "address": f"{public_url()}/hooks/{secret}"})


def _refusal(status: int, detail: str, headers: dict[str, str] | None = None) -> JsonResponse:
    return JsonResponse({"detail": detail}, status=status, headers=headers)


@login_not_required
@csrf_exempt
@require_POST
def receive(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        webhook = webhooks.webhook_with(secret)
        if len(body := request.read(webhooks.MAX_BODY_BYTES + 1)) > webhooks.MAX_BODY_BYTES:
            return _refusal(413, f"The body may have at most {webhooks.MAX_BODY_BYTES} bytes.")
        try:
            data = read_json(body.decode("utf-8-sig") or "{}")
        except ValueError as error:
            return _refusal(400, f"The body is not JSON in UTF-8: {error}")
        webhooks.receive(webhook, data, request.headers.get("Idempotency-Key", "")[:200])
    except Http404:
        return _refusal(404, "No live graph has this address.")
    except webhooks.TooManyCalls as error:
        detail = f"This address takes at most {webhooks.CALLS_A_WINDOW} calls a minute."
        return _refusal(429, detail, {"Retry-After": str(ceil(error.seconds))})
    return HttpResponse(status=204)
