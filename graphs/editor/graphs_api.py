"""A server's graphs as a list. What each holds is in saving_api.py."""

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.editor import named_graphs, overview
from graphs.models import SavedGraph
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.versions import saved_graph_for
from tomori.saving.api import MergingView
from tomori.servers.access import editable_server_for, require_edit, server_for
from tomori.servers.configuration import lock_server
from tomori.web.api import DiscordIdField, Shape, View


class GraphProblem(Shape):
    card = serializers.CharField(allow_null=True)
    message = serializers.CharField()
    blocks = serializers.BooleanField(help_text="Otherwise it is a warning.")


class GraphSummary(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    url = serializers.CharField(help_text="Of its editor.")
    is_first = serializers.BooleanField(help_text="The one that `reward-graph/` reads and saves.")
    enabled = serializers.BooleanField()
    version = serializers.IntegerField()
    cards = serializers.IntegerField()
    summary = serializers.CharField()
    problems = GraphProblem(many=True)
    last_run = serializers.DateTimeField(allow_null=True)


class NewGraph(Shape):
    name = serializers.CharField(max_length=named_graphs.MAX_NAME)


def _created(saved: SavedGraph) -> Response:
    return Response(GraphSummary(overview.describe_graph(saved, live_graph(saved))).data, 201)


class GraphsView(View):
    @extend_schema(responses=GraphSummary(many=True))
    def get(self, request: Request, server_id: int) -> Response:
        """In the order in which an event runs them. Those of commands are not listed."""
        return Response(GraphSummary(overview.describe_graphs(server_for(self.user, server_id)), many=True).data)

    @extend_schema(request=NewGraph, responses={201: GraphSummary})
    def post(self, request: Request, server_id: int) -> Response:
        """A new graph, switched on and empty."""
        server = editable_server_for(self.user, server_id)
        return _created(named_graphs.create_graph(server, self.read(NewGraph)["name"]))


class CardInWords(Shape):
    id = serializers.CharField()
    text = serializers.CharField()


class GraphCards(Shape):
    name = serializers.CharField()
    url = serializers.CharField()
    cards = CardInWords(many=True)


class CardsView(View):
    @extend_schema(responses=GraphCards(many=True))
    def get(self, request: Request, server_id: int) -> Response:
        """Every live card of the server in words, those of commands too."""
        return Response(overview.cards_of_all_graphs(server_for(self.user, server_id)))


class GraphSettings(Shape):
    name = serializers.CharField(required=False, max_length=named_graphs.MAX_NAME)
    enabled = serializers.BooleanField(required=False)


class NamedGraphView(View):
    def saved(self, *, to_edit: bool = False) -> SavedGraph:
        server = saved_graph_for(self.user, self.kwargs["graph_id"]).server
        if to_edit:
            require_edit(self.user, server)
            lock_server(server.pk)
        return get_object_or_404(named_graphs.named_graphs(server), pk=self.kwargs["graph_id"])


def _settings_of(saved: SavedGraph) -> dict[str, str | bool]:
    return {"name": saved.title, "enabled": saved.enabled}


class SettingsView(MergingView, NamedGraphView):
    @extend_schema(responses=GraphSettings)
    def get(self, request: Request, graph_id: int) -> Response:
        return Response(_settings_of(self.saved()))

    @extend_schema(request=GraphSettings, responses=GraphSettings)
    @transaction.atomic
    def patch(self, request: Request, graph_id: int) -> Response:
        """A graph that is switched off starts no run. Its waits and timed roles still end."""
        saved = self.saved(to_edit=True)
        before = _settings_of(saved)
        after = before | self.read(GraphSettings, self.merged_data(before))
        named_graphs.change_graph(saved, name=str(after["name"]), enabled=bool(after["enabled"]), by=self.user)
        self.record_author(before, after)
        return Response(after)

    @extend_schema(responses={204: None})
    @transaction.atomic
    def delete(self, request: Request, graph_id: int) -> Response:
        """Delete the graph, with its history and its runs. The first graph cannot be deleted."""
        named_graphs.remove_graph(self.saved(to_edit=True))
        return Response(status=204)


class CopyTarget(Shape):
    server = DiscordIdField(required=False, help_text="Without it, the graph's own server.")


class CopyView(NamedGraphView):
    @extend_schema(request=CopyTarget, responses={201: GraphSummary})
    def post(self, request: Request, graph_id: int) -> Response:
        """A copy of the live version, switched off. Its `version` is 0 if its cards need attention on that server."""
        source = self.saved()
        server = editable_server_for(self.user, self.read(CopyTarget).get("server", source.server_id))
        return _created(named_graphs.copy_graph(source, server, by=self.user))
