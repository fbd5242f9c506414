"""What a model may write, and what is made of it."""

import importlib
import json
import re
from types import SimpleNamespace

import jsonschema
import pytest
from django.apps import apps
from django.db import connection

from assistant.answers import Said
from assistant.examples import BY_KIND
from assistant.models import Message
from graphs.document.graph import Graph
from graphs.document.scope import Scope
from tests.llm.scripts import streams
from tests.support.endpoint import proposes, says
from tests.support.graphs import VETERAN, VETERAN_OPERATIONS, graph
from tomori.llm.models import TeamEndpoint
from tomori.servers.models import Channel, Role
from tomori.servers.snapshot import snapshot_of

WHOLE = json.dumps({"message": "Here.", "operations": VETERAN_OPERATIONS})


def allows(request, *operations):
    schema = jsonschema.Draft202012Validator(request["response_format"]["json_schema"]["schema"])
    return schema.is_valid({"reasoning": "", "tool_call": None, "message": "", "operations": list(operations)})


@pytest.mark.parametrize(
    "cut_off",
    [
        says("The reward is given when", finish_reason="length"),
        streams({"content": "The reward is given when"}),
        says(f'A draft: {WHOLE} Better: {{"message": "He', finish_reason="length"),
        streams({"content": '{"tool_call": {"name": "check", "arguments": {}}}'}),
    ],
    ids=["at the cap", "the stream just ends", "after a draft", "a call"],
)
def test_a_cut_off_answer_is_never_shown_as_whole(talk, llm, cut_off):
    llm.will(cut_off, says("Whole."))
    talk.ask()
    _question, attempt, answer = talk.finished()
    assert (attempt["kind"], attempt["text"], answer["text"], talk.steps()) == ("attempt", "", "Whole.", [])
    assert "cut off" in attempt["proposal"]["problems"][0]["message"]


@pytest.mark.parametrize(("roles", "channels"), [(249, 500), (240, 240)])
def test_the_strict_schema_is_accepted_on_the_largest_server(talk, llm, server, roles, channels):
    """The scripted endpoint refuses a strict schema that breaks OpenAI's rules."""
    Role.objects.bulk_create(
        Role(pk=number, server=server, name=f"{number:r>100}", position=1, permissions=0)
        for number in range(1, roles - server.roles.count() + 1)
    )
    Channel.objects.bulk_create(
        Channel(pk=number, server=server, name=f"{number:c>100}", type=0, position=0) for number in range(1, channels)
    )
    llm.will(says("Noted."))
    assert talk.ask(screen=graph(*100 * [("grant_xp", {"amount": 5})]))["text"] == "Noted."
    [request] = llm.requests
    assert request["response_format"]["json_schema"]["strict"]


def test_a_strict_schema_never_makes_the_model_empty_a_field_that_it_leaves_alone(talk, llm):
    def change(card, **fields):
        return {"op": "set_fields", "card": card, "fields": fields}

    llm.will(says("Noted."))
    talk.ask(screen=VETERAN)
    [request] = llm.requests
    assert allows(request, change("c3", role="Regular"), change("c3", duration=None), change("c1", level=30))
    for wrong in (change("c3", role=None), change("c1", role="Regular"), change("c9", level=30)):
        assert not allows(request, wrong)


def test_a_card_is_linked_by_the_operation_that_adds_it(talk, llm):
    level, boost, role = VETERAN_OPERATIONS[:3]
    xp = {"op": "add_card", "type": "grant_xp", "fields": {"amount": 5}, "after": "boost.no"}
    llm.will(proposes([level, boost | {"after": "level.yes"}, role | {"after": "boost"}, xp]))
    links = talk.apply(talk.ask()).json()["graph"]["links"]
    assert [" ".join(link.values()) for link in links] == ["c1 next c2", "c2 yes c3", "c2 no c4"]


@pytest.mark.parametrize("kind", BY_KIND)
def test_the_prompts_examples_are_valid_edits(server, kind):
    server.roles.filter(name="Regular").update(name="Sailor")
    server.roles.filter(name="Veteran").update(name="Painter")
    server.channels.filter(name="general").update(name="gallery")
    scope = Scope(snapshot_of(server), kind)
    for example in BY_KIND[kind]:
        cards = [{key: card[key] for key in ("id", "type", "fields")} for card in example.screen]
        links = [{"from": card["after"], "to": card["id"]} for card in example.screen if "after" in card]
        screen = Graph.model_validate({"kind": kind, "cards": cards, "links": links})
        findings = Said("", "", "", example.operations).check(screen, scope, highest_number=2)
        assert {problem.code for problem in (findings.problems if findings else [])} <= {"dead_end"}


def test_keys_that_were_stored_in_errors_are_masked_by_the_upgrade(talk, team):
    TeamEndpoint.objects.create(team=team, key="the-teams-key")
    stored = {
        "Invalid key the-teams-key.": "Invalid key ••••.",
        "Invalid key 0123456789abcdef0123456789abcdef.": "Invalid key ••••.",
        "The endpoint refused (HTTP 401).": "The endpoint refused (HTTP 401).",
    }
    Message.objects.bulk_create(Message(conversation_id=talk.id, kind="failure", text=text) for text in stored)
    migration = importlib.import_module("assistant.migrations.0004_mask_stored_keys")
    migration.mask_stored_keys(apps, SimpleNamespace(connection=connection))
    assert [message["text"] for message in talk.state()["messages"]] == list(stored.values())


@pytest.mark.parametrize("words", ["Pay XP for the Wordle", "Dê XP pelo WORDLE", "De l'XP pour les wordles"])
def test_the_prompt_points_at_cards_that_the_request_names(talk, llm, words):
    llm.will(says("Noted."))
    talk.ask(words)
    assert f"Cards that may fit: wordle_solved, grant_xp\nowner asks: {words}" in llm.prompt()


def test_the_prompt_repeats_the_path_that_the_request_is_about(talk, llm):
    cards = [
        ("level_reached", {"level": 5}),
        ("grant_xp", {"amount": 9}),
        ("level_reached", {"level": 25}),
        ("give_role", {"role": "Veteran"}),
    ]
    llm.will(says("Noted."))
    talk.ask("Veteran comes at too low a level", graph(*cards, links=["c1 next c2", "c3 next c4"]))
    part = llm.prompt().partition("the part that the request seems to be about")[2]
    assert re.findall(r'"id":"(c\d)"', part) == ["c3", "c4"]
