"""A team's agents, and what each can call."""

from collections.abc import Iterable
from functools import partial

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from commands.builtin import BUILTIN_SKILLS
from commands.mcp.calling import command_for
from commands.models import Agent, Skill, SkillCommand
from commands.tools import Command, Context, Result, Toolkit, subject_of
from graphs.document.graph import Json
from tomori.core.errors import Conflict, NotAllowed, Refused
from tomori.core.push import announce
from tomori.teams.models import Team, User


def first_agent(team: Team) -> Agent:
    defaults = {"name": _("Graph assistant"), "builtin_skills": list(BUILTIN_SKILLS)}
    return team.agents.get_or_create(is_first=True, defaults=defaults)[0]


def agents_of(team: Team) -> list[Agent]:
    first_agent(team)
    return list(team.agents.all())


def agent_in(team: Team, agent_id: int) -> Agent:
    return get_object_or_404(team.agents, pk=agent_id)


def may_build(user: User, team: Team) -> bool:
    """An agent's instructions shape everyone's proposals, so writing them takes the right to edit some server."""
    return team.owner_id == user.pk or team.memberships.filter(user=user, editable_servers__team=team).exists()


def require_builder(user: User, team: Team) -> None:
    if not may_build(user, team):
        raise NotAllowed(_("Only the owner, and teammates who may edit a server, can change agents and skills."))


def begin_change(team: Team, by: User) -> None:
    """Allows one change at a time, so that two changes cannot together add commands of the same name.

    Call it inside a transaction.
    """
    require_builder(by, team)
    Team.objects.select_for_update(no_key=True).get(pk=team.pk)
    announce(team.pk, "agents")


@transaction.atomic
def save_agent(agent: Agent, *, skills: Iterable[Skill], by: User) -> None:
    begin_change(agent.team, by)
    if agent.team.agents.filter(name=agent.name).exclude(pk=agent.pk).exists():
        raise Refused(_("Your team already has an agent called “%(name)s”.") % {"name": agent.name}, field="name")
    agent.save()
    agent.skills.set(skills)
    require_distinct_commands(agent)


@transaction.atomic
def delete_agent(agent: Agent, *, by: User) -> None:
    begin_change(agent.team, by)
    if agent.is_first:
        raise Conflict(_("A team's first agent cannot be deleted."))
    agent.delete()


def require_distinct_commands(agent: Agent) -> None:
    holders: dict[str, Toolkit] = {}
    for toolkit in toolkits_of(agent):
        for command in toolkit.commands:
            if (other := holders.setdefault(command.name, toolkit)) is not toolkit:
                message = _(
                    "“%(agent)s” would have two commands called /%(command)s, from “%(one)s” and “%(other)s”. "
                    "Rename one, or attach only one of these skills."
                )
                names = {"agent": agent, "command": command.name, "one": other.name, "other": toolkit.name}
                raise Refused(message % names)


def toolkits_of(agent: Agent) -> list[Toolkit]:
    """Read afresh each time, so that a skill attached a moment ago is there."""
    own: dict[tuple[str, str], list[Command]] = {}
    rows = SkillCommand.objects.filter(skill__agents=agent).order_by("skill__name", "pk")
    has_remote_tools = False
    for skill, purpose, key, name, description, server_id in rows.values_list(
        "skill__name", "skill__description", "pk", "name", "description", "skill__mcp_server"
    ):
        if server_id:
            has_remote_tools = True
        else:
            command = Command(name, description, partial(_instruct, key), subject="")
            own.setdefault((skill, purpose), []).append(command)
    for row in rows.filter(mcp_tool__isnull=False).select_related("skill__mcp_server") if has_remote_tools else ():
        own.setdefault((row.skill.name, row.skill.description), []).append(command_for(row))
    builtin = [toolkit for key, toolkit in BUILTIN_SKILLS.items() if key in agent.builtin_skills]
    return builtin + [Toolkit(skill, purpose, commands) for (skill, purpose), commands in own.items()]


def commands_of(agent: Agent) -> dict[str, Command]:
    return {command.name: command for toolkit in toolkits_of(agent) for command in toolkit.commands}


def skills_by_command(team: Team) -> dict[str, str]:
    """The skill that holds each command which the team has, whether or not it is attached to an agent."""
    builtin = {command.name: str(toolkit.name) for toolkit in BUILTIN_SKILLS.values() for command in toolkit.commands}
    return builtin | dict(SkillCommand.objects.filter(skill__team=team).values_list("name", "skill__name"))


def _instruct(command_id: int, context: Context, arguments: Json) -> Result:
    command = SkillCommand.objects.select_related("skill").filter(pk=command_id).first()
    if command is None:
        raise Refused(_("This command was changed or deleted a moment ago. Ask again."))
    parts = [command.skill.instructions, command.instructions]
    return Result(subject_of(arguments), "\n\n".join(filter(None, parts)) or command.description)
