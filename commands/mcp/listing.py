"""Adds an MCP server as a skill, and keeps its commands in step with the tools that it lists."""

import json
from collections.abc import Sequence
from itertools import count

from django.db import transaction
from django.utils.translation import gettext as _

from commands.agents import begin_change, require_distinct_commands, skills_by_command
from commands.composer import BUILT_INS
from commands.models import MAX_DESCRIPTION, MAX_NAME, Agent, McpServer, Skill, SkillCommand
from commands.skill_files import MAX_COMMANDS, command_name
from commands.skills import require_free_name
from graphs.document.graph import Json
from tomori.core.errors import Refused
from tomori.core.masking import mask_json
from tomori.core.text import shorten, storable
from tomori.teams.models import Team, User

MAX_DEFINITION = 50_000


def fetch_tools(server: McpServer) -> list[Json]:
    """Asks the server, so call it outside a transaction."""
    # The SDK takes memory that a team with no MCP server need not pay.
    from commands.mcp.client import list_tools

    listed = {
        each.name: {"name": each.name, "description": each.description or "", "schema": each.input_schema}
        for each in list_tools(server)
    }
    if not 0 < len(listed) <= MAX_COMMANDS:
        raise Refused(_("An MCP server has to offer from 1 to %(limit)d tools.") % {"limit": MAX_COMMANDS})
    texts = [json.dumps(mask_json(each, server.secrets), ensure_ascii=False) for each in listed.values()]
    if max(map(len, texts)) > MAX_DEFINITION:
        raise Refused(
            _("One of its tools has a definition of more than %(limit)d KB.") % {"limit": MAX_DEFINITION // 1000}
        )
    return [json.loads(storable(text).replace("\\u0000", "\\ufffd")) for text in texts]


@transaction.atomic
def add_server(
    team: Team, name: str, server: McpServer, tools: list[Json], *, by: User, agents: Sequence[Agent]
) -> Skill:
    begin_change(team, by)
    require_free_name(skill := Skill(team=team), name)
    skill.name, skill.description = name, _("The tools of the MCP server at %(host)s.") % {"host": server}
    skill.save()
    server.skill = skill
    server.save()
    skill.agents.set(agents)
    store_tools(skill, tools, by=by)
    return skill


@transaction.atomic
def store_tools(skill: Skill, tools: list[Json], *, by: User) -> None:
    """A tool that has changed keeps its command's name, but has to be allowed again."""
    begin_change(skill.team, by)
    stored = {each.mcp_tool["name"]: each for each in skill.commands.all() if each.mcp_tool}
    taken = {*BUILT_INS, *skills_by_command(skill.team)}
    skill.commands.filter(pk__in=[each.pk for each in stored.values() if each.mcp_tool not in tools]).delete()
    for tool in tools:
        if (old := stored.get(tool["name"])) and old.mcp_tool == tool:
            continue
        taken.add(name := old.name if old else _free_name(skill, tool["name"], taken))
        description = shorten(" ".join(tool["description"].split()) or tool["name"], MAX_DESCRIPTION)
        SkillCommand.objects.create(skill=skill, name=name, description=description, mcp_tool=tool)
    for agent in skill.agents.all():
        require_distinct_commands(agent)


def _free_name(skill: Skill, tool_name: str, taken: set[str]) -> str:
    """Many servers have a tool called "search"."""
    long = command_name(f"{skill.name}-{tool_name}")
    if name := next((each for each in (command_name(tool_name), long) if each and each not in taken), ""):
        return name
    return next(each for number in count(2) if (each := f"{long[: MAX_NAME - 5]}-{number}") not in taken)


@transaction.atomic
def change_server(server: McpServer, *, by: User, agents: Sequence[Agent], allowed_ids: Sequence[int] | None) -> None:
    """`allowed_ids` is None for anyone but the owner."""
    skill = server.skill
    begin_change(skill.team, by)
    server.save()
    skill.agents.set(agents)
    if allowed_ids is not None:
        skill.commands.update(runs_unasked=False)
        skill.commands.filter(pk__in=allowed_ids).update(runs_unasked=True)
    for agent in agents:
        require_distinct_commands(agent)
