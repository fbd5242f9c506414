"""The Agent Builder."""

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from commands import agents, skills
from commands.builder_pages import builder_page, team_to_build
from commands.builtin import BUILTIN_SKILLS
from commands.composer import BUILT_INS
from commands.forms import AgentForm, CommandForms, ImportForm, SkillForm
from commands.models import Agent, Skill, SkillCommand
from commands.skill_files import SkillText, write_skill
from tomori.core.errors import Refused
from tomori.saving.forms import one_save_at_a_time
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest


def builder(request: SignedInRequest, slug: str) -> HttpResponse:
    team = team_to_build(request, slug)
    form = ImportForm(posted(request), request.FILES or None, team=team, initial={"agents": [agents.first_agent(team)]})
    if form.is_valid():
        texts = form.cleaned_data["files"]
        try:
            skills.import_skills(team, texts, by=request.user, attach_to=form.cleaned_data["agents"])
        except Refused as error:
            form.add_error(None, f"{error} {_('Nothing was imported.')}")
        else:
            for text in texts:
                messages.success(request, " ".join([_("Imported “%(name)s”.") % {"name": text.name}, *text.warnings]))
            return redirect("agent_builder", slug)
    own = team.skills.defer("instructions", "extras")
    commands = Prefetch("commands", SkillCommand.objects.defer("instructions", "mcp_tool"))
    listed = [
        (
            agent,
            [*(each.name for key, each in BUILTIN_SKILLS.items() if key in agent.builtin_skills), *agent.skills.all()],
        )
        for agent in team.agents.prefetch_related(Prefetch("skills", own))
    ]
    own = own.select_related("mcp_server").prefetch_related(commands)
    return builder_page(request, "builder", team, agents=listed, skills=own, builtin=BUILTIN_SKILLS.values(), form=form)


@one_save_at_a_time
def edit_agent(request: SignedInRequest, slug: str, agent_id: int | None = None) -> HttpResponse:
    team = team_to_build(request, slug)
    agent = Agent(team=team) if agent_id is None else agents.agent_in(team, agent_id)
    title = agent.name or _("New agent")
    form = AgentForm(posted(request), instance=agent, request=request)
    if form.is_valid():
        try:
            agents.save_agent(agent, skills=form.cleaned_data["skills"], by=request.user)
        except Refused as error:
            form.add_error(error.details.get("field"), str(error))
        else:
            form.record_author()
            messages.success(request, _("Saved “%(name)s”.") % {"name": agent.name})
            return redirect("agent_builder", slug)
    return builder_page(request, "agent", team, form=form, title=title, deletable=not agent.is_first and agent_id)


@require_POST
def delete_agent(request: SignedInRequest, slug: str, agent_id: int) -> HttpResponse:
    agents.delete_agent(agents.agent_in(team_to_build(request, slug), agent_id), by=request.user)
    return redirect("agent_builder", slug)


@one_save_at_a_time
def edit_skill(request: SignedInRequest, slug: str, skill_id: int | None = None) -> HttpResponse:
    team = team_to_build(request, slug)
    if skill_id is None:
        skill, text, holders = Skill(team=team), SkillText("", "", "", []), [agents.first_agent(team)]
    else:
        skill = get_object_or_404(team.skills, pk=skill_id, mcp_server=None)
        text, holders = skills.text_of(skill), list(skill.agents.all())
    form = SkillForm(posted(request), team=team, initial={**vars(text), "agents": holders}, request=request)
    commands = CommandForms(request, text.commands)
    if form.is_valid() and commands.is_valid():
        typed = form.cleaned_data
        edited = SkillText(typed["name"], typed["description"], typed["instructions"], commands.commands(), text.extras)
        try:
            skills.save_skill(skill, edited, by=request.user, attach_to=typed["agents"])
        except Refused as error:
            form.add_error(error.details.get("field"), str(error))
        else:
            for each in form, *commands:
                each.record_author()
            messages.success(request, _("Saved “%(name)s”.") % {"name": skill.name})
            if reserved := [each.name for each in edited.commands if each.name in BUILT_INS]:
                message = _("/%(name)s is a built-in's name, so typing it runs the built-in.")
                messages.warning(request, message % {"name": reserved[0]})
            return redirect("skill", slug, skill.pk) if "more" in request.POST else redirect("agent_builder", slug)
    return builder_page(
        request, "skill", team, form=form, commands=commands, title=text.name or _("New skill"), id=skill_id
    )


def export_skill(request: SignedInRequest, slug: str, skill_id: int) -> HttpResponse:
    skill = get_object_or_404(team_to_build(request, slug).skills, pk=skill_id, mcp_server=None)
    written = write_skill(skills.text_of(skill))
    headers = {"Content-Disposition": 'attachment; filename="SKILL.md"'}
    return HttpResponse(written, content_type="text/markdown; charset=utf-8", headers=headers)


@require_POST
def delete_skill(request: SignedInRequest, slug: str, skill_id: int) -> HttpResponse:
    skills.delete_skill(get_object_or_404(team_to_build(request, slug).skills, pk=skill_id), by=request.user)
    return redirect("agent_builder", slug)
