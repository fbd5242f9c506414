"""Every route of the site, and a team with one of each thing that a route can name."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import get_resolver

from assistant.models import Message, Proposal, Run, Step
from commands.models import Agent, McpServer, Skill
from graphs.language.events import LEVEL_UP, Event
from graphs.models import ValueDefinition
from graphs.runtime.live import fire
from graphs.runtime.stored_values import write_value
from graphs.runtime.versions import reward_graph_of
from memory.chat.models import Block, ChannelPersona
from memory.documents.models import Document
from memory.models import Persona, ServerNote
from tests.support.graphs import VETERAN, VETERAN_OPERATIONS, save
from tests.support.people import person_id
from tomori.discord.events import Member
from tomori.teams.links import invitation_link
from tomori.teams.tokens import create_token


def all_routes(patterns=None, prefix=""):
    """As "servers/{server_id}/rewards/"."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(each.pattern))
        yield from all_routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]


def our_routes():
    return [route for route in all_routes() if not route.startswith("admin/")]


def is_page(response):
    return response.status_code == 200 and response["Content-Type"].startswith("text/html")


@pytest.fixture
def things(api, owner, team, server, guild, teammate):
    """By the names that routes give them."""
    save(api, server, VETERAN)
    saved = reward_graph_of(server)
    conversation = team.conversations.create(title="Veteran at level 25")
    question = conversation.messages.create(kind=Message.Kind.QUESTION, author=owner, text="Veteran at level 25")
    answer = conversation.messages.create(kind=Message.Kind.ANSWER, question=question, text="Here you are.")
    details = {"conversation": conversation, "question": question, "asker": owner, "graph": saved, "screen": VETERAN}
    run = Run.objects.create(team=team, language="en", active=False, **details)
    command = api.post(f"servers/{server.pk}/commands/", {"name": "hug", "description": "A hug", "reply": "Hug!"})
    api.patch(f"servers/{server.pk}/commands/{command.json()['id']}/", {"mode": "graph"})
    skill = Skill.objects.create(team=team, name="welcome", description="Writes a welcome.")
    skill.commands.create(name="welcome", description="Writes a welcome.", instructions="Be warm.")
    wiki = Skill.objects.create(team=team, name="wiki", description="The tools of the MCP server at tools.example.")
    wiki.commands.create(name="search", description="Searches.", mcp_tool={"name": "search", "schema": {}})
    # Refused before any lookup, so that no sweep of the routes dials anything.
    McpServer.objects.create(skill=wiki, url="http://tools.example/mcp")
    xp_file = SimpleUploadedFile("xp.csv", f"id,xp\n{person_id(guild, 'Fox')},5000\n".encode())
    coins = ValueDefinition.objects.create(server=server, name="member.coins", type="number")
    write_value(coins, int(person_id(guild, "Fox")), 120, None)
    fire(server, [("things", Event(LEVEL_UP, Member.from_row(server.members.get(name="Wren")), {"level": 25}))])
    invitation_link(team)
    create_token(owner, name="script")
    return {
        "slug": team.slug,
        "server_id": server.pk,
        "graph_id": saved.pk,
        "number": 1,
        "run_id": server.graph_runs.get().pk,
        "card_id": "c1",
        "conversation_id": conversation.pk,
        "message_id": answer.pk,
        "proposal_id": Proposal.objects.create(message=answer, graph=saved, operations=VETERAN_OPERATIONS).pk,
        "step_id": Step.objects.create(run=run, kind=Step.Kind.TOOL, name="explain", result="Explained.").pk,
        "command_id": command.json()["id"],
        "agent_id": Agent.objects.create(team=team, name="Greeter").pk,
        "skill_id": skill.pk,
        "persona_id": Persona.objects.create(team=team, name="Lamp", instructions="Glow.").pk,
        "note_id": ServerNote.objects.create(server=server, text="Game night is on Friday.").pk,
        "mcp_id": wiki.pk,
        "document_id": Document.objects.create(server=server, title="Rules", text="Be kind.").pk,
        "choice_id": ChannelPersona.objects.create(server=server, channel_id=server.channels.get(name="levels").pk).pk,
        "memory_id": 1,
        "block_id": Block.objects.create(server=server, fingerprint="f", account_id=5, name="Blocked").pk,
        "import_id": api.submit(f"servers/{server.pk}/levels/imports/", file=xp_file).json()["id"],
        "member_id": int(person_id(guild, "Fox")),
        "value_id": coins.pk,
        "user_id": teammate.pk,
        "link_id": team.invitations.get().pk,
        "token_id": owner.api_tokens.get().pk,
        "secret": "no-such-secret",
    }
