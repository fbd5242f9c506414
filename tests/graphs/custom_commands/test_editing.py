import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graphs.custom_commands.models import CustomCommand, Registration
from graphs.models import SavedGraph
from tests.support.commands import Commands, option
from tests.support.people import Client, mirror, role_id
from tomori.discord.models import OutboxItem
from tomori.discord.slash import built_in_commands
from tomori.sandbox import commands as discord_rules
from tomori.sandbox.sample import add_sample_server
from tomori.servers.models import Role

REPLY = ("reply", {"text": "Hi!"})
CHOICES = [f"{number:0100}" for number in range(21)]

FAULTS = [
    ({"name": "Hello"}, "name", "capital"),
    ({"name": "a b c d"}, "name", "three words"),
    ({"name": "help me"}, "name", "/help is one of"),
    ({"name": "ticket Open"}, "name", "capital"),
    ({"options": [option("two words")]}, "options.0.name", "no spaces"),
    ({"name": "hi🎉"}, "name", "only letters"),
    ({"name": "/"}, "name", "blank"),
    ({"name": "x" * 33}, "name", "32"),
    ({"description": "x" * 101}, "description", "100"),
    ({"description": " "}, "description", "blank"),
    ({"reply": ""}, "reply", "should answer"),
    ({"reply": "x" * 2001}, "reply", "2000"),
    ({"reply": "Hi {who}"}, "reply", "Nothing fills {who}"),
    ({"embed": True, "embed_title": "{who}"}, "embed_title", "Nothing fills {who}"),
    ({"embed_color": "red"}, "embed_color", "#5b4be0"),
    ({"cooldown_seconds": -1}, "cooldown_seconds", "0"),
    ({"allowed_roles": ["123"]}, "allowed_roles", "this server's roles"),
    ({"options": [option("a"), option("b", required=True)]}, "options.1.required", "before optional"),
    ({"options": [option("a"), option("a")]}, "options.1.name", "Another option"),
    ({"options": [option("member", "user")]}, "options.0.name", "already stands for"),
    ({"options": [option("it's")]}, "options.0.name", "placeholder"),
    ({"options": [option("a", "file")]}, "options.0.type", "valid choice"),
    ({"options": [option("a", choices=["x", "x"])]}, "options.0.choices", "the same"),
    ({"options": [option("a", choices=list(map(str, range(26))))]}, "options.0.choices", "25"),
    ({"options": [option("a", "user", choices=["x"])]}, "options.0.choices", "Only a text"),
    ({"options": [option("a", min_value=1)]}, "options.0.min_value", "Only a number"),
    ({"options": [option("a", "integer", min_value=2, max_value=1)]}, "options.0.max_value", "below"),
    ({"options": [option(f"a{number}") for number in range(26)]}, "options", "25"),
    ({"options": [option("a", choices=CHOICES), option("b", choices=CHOICES)]}, "options", "8000"),
]


@pytest.mark.parametrize(("fields", "place", "words"), FAULTS, ids=[f"{place}: {words}" for _, place, words in FAULTS])
def test_what_discord_would_refuse_is_named_at_its_field_and_nothing_is_saved(commands, fields, place, words):
    existing = commands.add("other")
    for response in (commands.post(**fields), commands.change(existing, **fields)):
        errors = response.json()
        for step in place.split("."):
            errors = errors[step]
        assert (response.status_code, words in errors[0]) == (400, True), errors
    assert commands.listed() == [existing]
    assert OutboxItem.objects.count() == 1


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (" /rules ", "rules"),
        ("re\u0300gles", "règles"),
        ("नमस्ते", "नमस्ते"),
        ("ルール", "ルール"),
        ("l'aide_2", "l'aide_2"),
    ],
)
def test_a_name_may_be_typed_with_its_slash_and_in_any_script(commands, typed, stored):
    assert commands.add(typed)["name"] == stored


NAMES = st.text("abcÉé_-'1 /ก", min_size=1, max_size=3)
OPTIONS = st.builds(option, NAMES, required=st.booleans(), choices=st.lists(NAMES, max_size=2))


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(name=NAMES, options=st.lists(OPTIONS, max_size=2))
def test_whatever_is_saved_passes_discords_own_rules(commands, world, guild, name, options):
    response = commands.post(name, options=options)
    assert response.status_code in (201, 400)
    if response.status_code == 201:
        told = discord_rules.overwrite(world, guild["id"], Registration.objects.get().definitions)
        assert response.json()["name"] in [each["name"] for each in told]


def test_the_bots_own_names_are_reserved(commands):
    names = {path.split()[0] for path in built_in_commands()}
    assert {"help", "dashboard"} <= names
    for name in names:
        assert "bot's own" in commands.post(name).json()["name"][0]


def test_a_name_is_unique_within_its_server(commands, api, world, team):
    commands.add("rules")
    assert "already has /rules" in commands.change(commands.add("other"), name="rules").json()["name"][0]
    assert Commands(api, mirror(world, add_sample_server(world), team)).post("rules").status_code == 201


def test_a_server_has_at_most_a_hundred_and_lists_them_in_a_few_queries(
    commands, server, django_assert_max_num_queries
):
    CustomCommand.objects.bulk_create(CustomCommand(server=server, name=f"c{number}") for number in range(99))
    last = commands.add_graph("last", REPLY)
    for response in (commands.post(), commands.duplicate(last)):
        assert "100 commands" in response.json()["detail"]
    commands.listed()
    with django_assert_max_num_queries(9):
        assert len(commands.listed()) == 100


def test_teammates_saving_at_once_get_one_command_per_name_and_lose_none(transactional_db, server, owner):
    people, barrier = [Commands(Client(owner), server) for _ in range(6)], threading.Barrier(6)

    def save(number):
        barrier.wait()
        try:
            return people[number].post(f"name{number // 2}").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(save, range(6))) == [201] * 3 + [400] * 3
    [waiting] = OutboxItem.objects.filter(settled_at=None)
    assert [each["name"] for each in waiting.payload["commands"]] == ["name0", "name1", "name2"]


def test_a_teammate_may_look_and_an_outsider_finds_nothing(commands, server, teammate, outsider):
    command = commands.add_graph("hello", REPLY)
    one = f"{commands.path}{command['id']}/"
    for user, reading, writing in ((teammate, 200, 403), (outsider, 404, 404)):
        theirs = Commands(client := Client(user), server)
        pages = [commands.path, f"/{commands.path}", one, f"/{one}", f"/{one}graph/", f"{commands.path}registration/"]
        assert {client.get(path).status_code for path in pages} == {reading}
        writes = [theirs.post("new"), theirs.change(command), theirs.duplicate(command), theirs.delete(command)]
        writes += [client.post(f"{commands.path}registration/"), client.get(f"/{commands.path}new/")]
        assert {response.status_code for response in writes} == {writing}


def test_a_command_is_not_reached_through_another_server(commands, world, outsider):
    theirs = Commands(Client(outsider), mirror(world, add_sample_server(world), outsider.teams.get()))
    command = commands.add()
    assert {act(command).status_code for act in (theirs.change, theirs.duplicate, theirs.delete)} == {404}


def test_a_copy_has_new_ids_and_is_independent(commands):
    original = commands.add_graph("x" * 32, ("reply", {"text": "{a}"}), options=[option("a")], cooldown_seconds=9)
    twin = commands.duplicate(original).json()
    assert {name for name in twin if twin[name] != original[name]} == {"id", "graph", "name", "enabled"}
    assert (twin["name"][-3:], commands.duplicate(original).json()["name"][-3:]) == ("x-2", "x-3")
    before = commands.graph_of(original)
    assert commands.graph_of(twin)["graph"] == before["graph"]

    assert commands.save_graph(twin, REPLY).status_code == 200
    assert commands.change(twin, options=[]).status_code == 200
    assert commands.delete(twin).status_code == 204
    assert (commands.listed()[-1], commands.graph_of(original)) == (original, before)
    assert not SavedGraph.objects.filter(pk=twin["graph"]).exists()


def test_the_graph_follows_its_commands_name_and_options(commands):
    command = commands.add_graph("old", REPLY)
    assert commands.save_graph(command, ("reply", {"text": "{loud}"})).status_code == 400
    commands.change(command, name="new", options=[option("loud", "boolean")])
    assert SavedGraph.objects.values_list("name", "variables").get() == ("new", {"loud": "The loud (yes | no)"})
    assert commands.save_graph(command, ("reply", {"text": "{loud}"})).status_code == 200
    assert "card c2, so change that first" in commands.change(command, options=[]).json()["options"][0]
    assert commands.change(command, mode="simple").status_code == 400


def test_opening_a_way_to_a_role_takes_the_right_to_give_that_role(commands, editor, server, guild):
    gate = [role_id(guild, "Regular")]
    cards = ("give_role", {"role": "Veteran"}), REPLY
    command = commands.add_graph("promote", *cards, allowed_roles=gate, cooldown_seconds=60, enabled=False)
    unlinked = Commands(Client(editor), server)
    for change in ({"allowed_roles": []}, {"enabled": True}, {"cooldown_seconds": 0}, {"options": [option("a")]}):
        assert unlinked.change(command, **change).status_code == 403
    assert unlinked.duplicate(command).status_code == 400
    assert commands.listed() == [command]
    assert unlinked.change(command, **command | {"description": "Reworded"}).status_code == 200


def test_a_command_whose_allowed_roles_are_deleted_is_flagged_and_can_still_be_edited(commands, guild):
    command = commands.add(allowed_roles=[role_id(guild, "Regular")])
    Role.objects.filter(name="Regular").update(deleted=True)
    assert command["warning"] == ""
    assert "Nobody can use this" in commands.change(command, reply="Changed").json()["warning"]


def test_only_a_number_option_takes_fractions_as_limits(commands):
    limits = {"min_value": 0.05, "max_value": 10.5}
    [stored] = commands.add(options=[option("size", "number", **limits)])["options"]
    assert limits.items() <= stored.items()
    assert "whole number" in commands.post("count", options=[option("size", "integer", **limits)]).text
    assert commands.post("odd", options=[option("size", "number", min_value="NaN")]).status_code == 400
    assert '"min_value":2,' in commands.post("count", options=[option("size", "integer", min_value=2.0)]).text
