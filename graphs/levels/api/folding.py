from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.editor.saving_api import GraphField, GraphOnScreen
from graphs.engine.cleaning import runnable_part
from graphs.levels.folding import fold
from graphs.runtime.versions import saved_graph_for, scope_of
from tomori.web.api import Shape, View


class FoldShape(Shape):
    table = serializers.DictField(source="fields", help_text="The fields of the Level roles card to add.")
    rest = GraphField(help_text="The cards and links that stay.")


class FoldOffer(Shape):
    fold = FoldShape(allow_null=True)


class FoldView(View):
    @extend_schema(request=GraphOnScreen, responses=FoldOffer)
    def post(self, request: Request, graph_id: int) -> Response:
        """How this graph's level rewards would become one table, if they can and all its cards are whole."""
        scope, graph = scope_of(saved_graph_for(self.user, graph_id)), self.read(GraphOnScreen)["graph"]
        runnable = runnable_part(graph, scope)
        is_whole = (len(runnable.cards), len(runnable.links)) == (len(graph.cards), len(graph.links))
        return Response(FoldOffer({"fold": fold(runnable, scope) if is_whole else None}).data)
