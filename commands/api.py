from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from commands.agents import agent_in, agents_of, toolkits_of
from commands.composer import BUILT_INS
from tomori.api import Shape, View
from tomori.teams.access import team_for


class AgentShape(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()


class CommandShape(Shape):
    name = serializers.CharField()
    description = serializers.CharField()


class SkillShape(CommandShape):
    commands = CommandShape(many=True)


class CommandList(Shape):
    built_in = CommandShape(many=True)
    skills = SkillShape(many=True)


class AgentsView(View):
    @extend_schema(responses=AgentShape(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The graph assistant comes first."""
        return Response(AgentShape(agents_of(team_for(self.user, slug)), many=True).data)


class CommandsView(View):
    @extend_schema(responses=CommandList)
    def get(self, request: Request, slug: str, agent_id: int) -> Response:
        """What can be typed after a slash to this agent, right now."""
        built_in = [{"name": name, "description": description} for name, description in BUILT_INS.items()]
        skills = toolkits_of(agent_in(team_for(self.user, slug), agent_id))
        return Response(CommandList({"built_in": built_in, "skills": skills}).data)
