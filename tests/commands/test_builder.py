import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from commands.agents import commands_of, first_agent
from commands.models import Agent, Skill
from commands.skills import text_of
from tests.commands.test_skill_files import CLEAN, SEVERAL
from tests.support.assistant import add_skill
from tests.support.people import Client

BUILDER = "/teams/lantern/agents/"


def upload(client, *texts, agents=()):
    files = [SimpleUploadedFile("SKILL.md", text.encode()) for text in texts]
    return client.submit(BUILDER, files=files, agents=[agent.pk for agent in agents])


def write(client, path, name, *commands, agents=(), instructions=""):
    rows = {"commands-TOTAL_FORMS": len(commands), "commands-INITIAL_FORMS": 0}
    for number, command in enumerate(commands):
        rows |= {f"commands-{number}-name": command, f"commands-{number}-description": "Does it."}
    fields = {"name": name, "description": "A skill.", "instructions": instructions}
    return client.submit(f"{BUILDER}skills/{path}/", **fields, agents=[agent.pk for agent in agents], **rows)


def test_a_team_makes_an_agent_with_the_skills_that_it_chooses(api, team):
    write(api, "new", "Event Planning", "/Plan event", "announce")
    skill = Skill.objects.get(name="event-planning")
    api.submit(f"{BUILDER}new/", name="Host", instructions="Be jolly.", builtin_skills=["community"], skills=[skill.pk])
    assert list(commands_of(team.agents.get(name="Host"))) == ["weekly-report", "summarize", "plan-event", "announce"]


def test_an_export_imports_into_another_team_unchanged(api, team, outsider):
    upload(api, SEVERAL)
    skill = team.skills.get()
    exported = api.get(f"{BUILDER}skills/{skill.pk}/SKILL.md").content
    Client(outsider).submit("/teams/elsewhere/agents/", files=[SimpleUploadedFile("SKILL.md", exported)])
    assert text_of(outsider.teams.get().skills.get()) == text_of(skill)
    assert b"author: the-team" in exported


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("---\nname: b\n", "line 1"),
        (CLEAN, "already has"),
        (CLEAN.replace("greet", "check"), "two commands called /check"),
    ],
    ids=["unreadable", "same name", "clash"],
)
def test_one_bad_file_imports_nothing(api, team, second, cause):
    response = upload(api, CLEAN, second, agents=[first_agent(team)])
    assert response.status_code == 400
    assert cause in response.text
    assert not Skill.objects.exists()


def test_two_commands_of_one_name_are_refused_however_they_would_meet(api, team):
    agent = first_agent(team)
    attached, loose = add_skill(team, "one", "greet"), add_skill(team, "two", "greet", agents=[])
    third = add_skill(team, "three", "wave")

    responses = [
        api.submit(f"{BUILDER}{agent.pk}/", name="Renamed", skills=[attached.pk, loose.pk]),
        write(api, loose.pk, "two", "greet", agents=[agent]),
        write(api, third.pk, "three", "greet", agents=[agent]),
    ]

    assert all("two commands called /greet" in response.text for response in responses)
    assert list(commands_of(Agent.objects.get(name="Graph assistant")))[-2:] == ["greet", "wave"]


@pytest.mark.parametrize(
    ("commands", "instructions", "cause"),
    [
        ((), "", "from 1 to 100"),
        (("a", "A"), "", "Two commands"),
        (("日本",), "", "Latin letters"),
        (("a",), "Keep me\n## /a\nmore", "Reword it"),
        (("a",), "x" * 2**20, "1 MB"),
    ],
    ids=["none", "twice", "unusable name", "a heading", "too large"],
)
def test_a_skill_that_cannot_work_is_refused_and_what_was_typed_is_kept(api, team, commands, instructions, cause):
    response = write(api, "new", "mine", *commands, instructions=instructions)
    assert cause in response.text
    assert instructions in response.text
    assert not Skill.objects.exists()


def test_chat_only_teammates_look_editors_change_and_outsiders_find_nothing(team, teammate, editor, outsider):
    skill, agent = add_skill(team, "greet"), Agent.objects.create(team=team, name="Host")
    pages = [BUILDER, f"{BUILDER}{agent.pk}/", f"{BUILDER}skills/{skill.pk}/"]
    deletions = [f"{page}delete/" for page in pages[1:]]

    assert {Client(teammate).get(page).status_code for page in pages} == {200}
    assert {Client(teammate).submit(page).status_code for page in pages + deletions} == {403}
    for page in pages[1:] + deletions:
        assert Client(outsider).submit(page.replace("lantern", "elsewhere")).status_code == 404
    assert Client(outsider).get(f"/teams/elsewhere/agents/skills/{skill.pk}/SKILL.md").status_code == 404
    assert {Client(editor).submit(page).status_code for page in deletions} == {302}
    assert (team.skills.count(), team.agents.count()) == (0, 1)


def test_another_teams_skill_cannot_be_attached(api, team, outsider):
    theirs = add_skill(outsider.teams.get(), "theirs")
    assert api.submit(f"{BUILDER}new/", name="Host", skills=[theirs.pk]).status_code == 400


def test_two_agents_cannot_share_a_name(api, team):
    assert "already has an agent" in api.submit(f"{BUILDER}new/", name=first_agent(team).name).text


def test_the_first_agent_cannot_be_deleted(api, team):
    assert api.submit(f"{BUILDER}{first_agent(team).pk}/delete/").status_code == 409


def test_the_lists_take_the_same_queries_however_many_skills_there_are(api, team):
    counts = set()
    for number in range(3):
        add_skill(team, f"skill-{number}", agents=[first_agent(team), Agent.objects.create(team=team, name="Host")])
        with CaptureQueriesContext(connection) as queries:
            api.get(BUILDER)
            api.get(f"teams/lantern/agents/{first_agent(team).pk}/commands/")
        counts.add(len(queries))
    assert len(counts) == 1
