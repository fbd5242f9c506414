from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.document.graph import MAX_CARDS, Graph, read_graph
from graphs.document.problems import as_json
from graphs.editor.notices import notices_for
from graphs.editor.shapes import GraphShape, NoticeShape
from graphs.engine.cleaning import clean_graph
from graphs.models import SavedGraph
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.versions import (
    already_saved,
    problems_saving,
    reserve_card_ids,
    reward_graph_of,
    save_graph,
    saved_graph_for,
    scope_of,
)
from tomori.servers.access import require_edit, server_for
from tomori.web.api import Shape, View


@extend_schema_field(GraphShape)
class GraphField(serializers.Field[Graph, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Graph:
        return read_graph(data)

    def to_representation(self, value: Graph) -> Any:
        return value.as_json()


class GraphOnScreen(Shape):
    graph = GraphField()


class VersionedGraph(GraphOnScreen):
    version = serializers.IntegerField(min_value=0, max_value=2**31 - 2)


class GraphToSave(VersionedGraph):
    repeat = serializers.BooleanField(default=False, help_text="The answer to this same save was lost.")


class ProblemShape(Shape):
    card = serializers.CharField(allow_null=True)
    field = serializers.CharField(allow_null=True)
    code = serializers.CharField()
    message = serializers.CharField()


class Findings(Shape):
    problems = ProblemShape(many=True)
    warnings = ProblemShape(many=True)


class Checked(Findings):
    notices = NoticeShape(many=True)


class GraphView(View):
    def saved(self) -> SavedGraph:
        return saved_graph_for(self.user, self.kwargs["graph_id"])

    @extend_schema(responses=VersionedGraph)
    def get(self, request: Request, **ids: int) -> Response:
        saved = self.saved()
        return Response({"version": saved.version, "graph": live_graph(saved).as_json()})

    @extend_schema(request=GraphToSave, responses={200: VersionedGraph, 400: Findings})
    def put(self, request: Request, **ids: int) -> Response:
        """Save a new version. `version` is the one that was edited; if it is no longer live, the answer is 409."""
        saved = self.saved()
        require_edit(self.user, saved.server)
        body = self.read(GraphToSave)
        if body["repeat"] and (stored := already_saved(saved, body["graph"], based_on=body["version"], by=self.user)):
            return Response({"version": body["version"] + 1, "graph": stored.as_json()})
        graph = save_graph(saved, body["graph"], based_on=body["version"], by=self.user)
        return Response({"version": saved.version, "graph": graph.as_json()})


class RewardGraphView(GraphView):
    def saved(self) -> SavedGraph:
        return reward_graph_of(server_for(self.user, self.kwargs["server_id"]))


class CardIds(Shape):
    count = serializers.IntegerField(min_value=0, max_value=MAX_CARDS, default=1, write_only=True)
    ids = serializers.ListField(child=serializers.CharField(), read_only=True)


class CardIdsView(View):
    @extend_schema(request=CardIds, responses=CardIds)
    def post(self, request: Request, graph_id: int) -> Response:
        """Ids for new cards, which nobody else will be given."""
        saved = saved_graph_for(self.user, graph_id)
        return Response({"ids": reserve_card_ids(saved, self.read(CardIds)["count"], by=self.user)})


class CheckView(View):
    @extend_schema(request=GraphOnScreen, responses=Checked)
    def post(self, request: Request, graph_id: int) -> Response:
        """What saving this would say. Nothing is saved."""
        saved = saved_graph_for(self.user, graph_id)
        scope = scope_of(saved)
        graph = clean_graph(self.read(GraphOnScreen)["graph"], scope)
        return Response(
            {**as_json(problems_saving(saved, graph, scope, self.user)), "notices": notices_for(saved, graph)}
        )
