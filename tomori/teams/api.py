from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tomori.teams.access import team_for
from tomori.teams.teams import rights_in
from tomori.web.api import Shape, View


class Rights(Shape):
    is_owner = serializers.BooleanField(help_text="The owner may edit every server.")
    granted_servers = serializers.ListField(child=serializers.CharField(), help_text="What anyone else may edit.")


class RightsView(View):
    @extend_schema(responses=Rights)
    def get(self, request: Request, slug: str) -> Response:
        """Your own rights in the team."""
        return Response(rights_in(team_for(self.user, slug), self.user))
