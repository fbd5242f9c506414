"""Writing, importing and exporting a team's own skills."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from commands.agents import begin_change, require_distinct_commands
from commands.models import Agent, Skill, SkillCommand
from commands.skill_files import HEADING, MAX_BYTES, CommandText, SkillText, write_skill
from tomori.core.errors import Refused
from tomori.teams.models import Team, User


def text_of(skill: Skill) -> SkillText:
    commands = [CommandText(each.name, each.description, each.instructions) for each in skill.commands.all()]
    return SkillText(skill.name, skill.description, skill.instructions, commands, skill.extras)


@transaction.atomic
def save_skill(skill: Skill, text: SkillText, *, by: User, attach_to: Sequence[Agent] | None = None) -> None:
    """`attach_to` replaces the list of agents that have the skill."""
    begin_change(skill.team, by)
    require_free_name(skill, text.name)
    _require_exportable(text)
    skill.name, skill.description, skill.instructions = text.name, text.description, text.instructions
    skill.extras = text.extras
    skill.save()
    skill.commands.all().delete()
    SkillCommand.objects.bulk_create(SkillCommand(skill=skill, **vars(command)) for command in text.commands)
    if attach_to is not None:
        skill.agents.set(attach_to)
    for agent in skill.agents.all():
        require_distinct_commands(agent)


def require_free_name(skill: Skill, name: str) -> None:
    if skill.team.skills.filter(name=name).exclude(pk=skill.pk).exists():
        message = _("Your team already has a skill called “%(name)s”. Rename or delete one.")
        raise Refused(message % {"name": name}, field="name")


def _require_exportable(text: SkillText) -> None:
    if len(write_skill(text).encode()) > MAX_BYTES:
        raise Refused(_("A skill may be at most 1 MB."))
    texts = [text.instructions, *(part for each in text.commands for part in (each.description, each.instructions))]
    headings = {name for part in texts for name in HEADING.findall(part)} if text.has_sections else set()
    if repeated := [each.name for each in text.commands if each.name in headings]:
        message = _("The line “## /%(name)s” is how an exported file starts that command. Reword it in your text.")
        raise Refused(message % {"name": repeated[0]})


@transaction.atomic
def import_skills(team: Team, texts: Sequence[SkillText], *, by: User, attach_to: Sequence[Agent] = ()) -> None:
    """Imports all of the skills, or none."""
    for text in texts:
        save_skill(Skill(team=team), text, by=by, attach_to=attach_to)


@transaction.atomic
def delete_skill(skill: Skill, *, by: User) -> None:
    begin_change(skill.team, by)
    skill.delete()
