from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from commands.agents import agent_in, agents_of, skills_by_command, toolkits_of
from commands.composer import BUILT_INS, warning_before_sending
from tomori.teams.access import team_for
from tomori.web.api import Shape, View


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
    warning = serializers.CharField(help_text="Why a message that starts with `word` runs no command, if it does not.")


class AgentsView(View):
    @extend_schema(responses=AgentShape(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The graph assistant comes first."""
        return Response(AgentShape(agents_of(team_for(self.user, slug)), many=True).data)


class CommandsView(View):
    @extend_schema(
        parameters=[OpenApiParameter("word", description="What was typed after the slash.")], responses=CommandList
    )
    def get(self, request: Request, slug: str, agent_id: int) -> Response:
        """What can be typed after a slash to this agent, right now."""
        built_in = [{"name": name, "description": description} for name, description in BUILT_INS.items()]
        team, word = team_for(self.user, slug), request.query_params.get("word", "")
        skills = toolkits_of(agent_in(team, agent_id))
        names = [command.name for skill in skills for command in skill.commands]
        warning = warning_before_sending(word, names, skills_by_command(team)) if word else ""
        return Response(CommandList({"built_in": built_in, "skills": skills, "warning": warning}).data)
