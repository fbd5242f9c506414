from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.editor.tools_api import OneGraph
from graphs.runtime.card_counts import counts_of
from tomori.web.api import Shape


class CardRunCount(Shape):
    card = serializers.CharField()
    ran = serializers.IntegerField(source="runs", help_text="The runs that reached it.")
    failed = serializers.IntegerField(source="failures", help_text="Those in which it failed, or Discord refused it.")


class RunCounts(Shape):
    log_url = serializers.CharField(help_text="The run log of this graph. Add `&card=` for one card's runs.")
    cards = CardRunCount(many=True)


class RunCountsView(OneGraph):
    @extend_schema(responses=RunCounts)
    def get(self, request: Request, graph_id: int) -> Response:
        """How often each card ran and failed in the last 30 days. A card that never ran is left out."""
        saved = self.saved
        log_url = f"{reverse('run_log', args=[saved.server_id])}?graph={saved.pk}"
        return Response(RunCounts({"log_url": log_url, "cards": counts_of(saved.pk)}).data)
