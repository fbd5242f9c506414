from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.editor.change_impact import MAX_NAMES, impact_of
from graphs.editor.saving_api import GraphField
from graphs.runtime.versions import saved_graph_for
from tomori.servers.access import require_edit
from tomori.web.api import Shape, View


class IntendedChange(Shape):
    graph = GraphField(required=False, help_text="The graph to be saved. Without it, the live one.")
    enabled = serializers.BooleanField(default=None, allow_null=True, help_text="To switch the graph on or off.")


class RoleImpactShape(Shape):
    role = serializers.CharField()
    gives = serializers.BooleanField()
    count = serializers.IntegerField()
    members = serializers.ListField(child=serializers.CharField(), help_text=f"The first {MAX_NAMES} names.")


class DifferenceShape(Shape):
    event = serializers.CharField(help_text="The latest of the events that differ in this way.")
    lost = serializers.ListField(child=serializers.CharField())
    gained = serializers.ListField(child=serializers.CharField())
    failures = serializers.ListField(child=serializers.CharField(), help_text="Those of `gained` that undo the run.")
    count = serializers.IntegerField()
    members = serializers.ListField(child=serializers.CharField())


class ReplayShape(Shape):
    replayed = serializers.IntegerField()
    differing = serializers.IntegerField()
    rows = DifferenceShape(many=True)
    unknown = serializers.ListField(child=serializers.CharField(), help_text="What the replay could not know.")


class ImpactShape(Shape):
    affects_anyone = serializers.BooleanField()
    roles = RoleImpactShape(many=True, help_text="What a role sync would change afterwards, and would not now.")
    sync_url = serializers.CharField(help_text="The page that previews and starts that sync.")
    events = ReplayShape(help_text="Those of the last seven days.")
    notes = serializers.ListField(child=serializers.CharField())


class ImpactView(View):
    @extend_schema(request=IntendedChange, responses=ImpactShape)
    def post(self, request: Request, graph_id: int) -> Response:
        """What a change would mean for the server's real members. Nothing is saved."""
        saved = saved_graph_for(self.user, graph_id)
        require_edit(self.user, saved.server)
        return Response(ImpactShape(impact_of(saved, **self.read(IntendedChange))).data)
