"""What each card answers, through the runner that live events use."""

from pathlib import Path

import pytest

from graphs.document.graph import Card, read_graph
from graphs.document.scope import Scope
from graphs.editor.reference import COMMAND, card_reference
from graphs.editor.trial import simulate, try_event
from graphs.engine.validation.cards import card_problems
from graphs.language.catalogue import Branch, Trigger, card_types
from tests.support.graphs import graph
from tomori.servers.models import Channel
from tomori.servers.snapshot import snapshot_of

EVERY_CARD = pytest.mark.parametrize("card_type", card_types().values(), ids=list(card_types()))
YES = ("send_dm", {"text": "yes"})


def test_the_card_reference_is_up_to_date():
    written = (Path(__file__).parents[2] / "docs" / "cards.md").read_text()
    assert written == card_reference(), f"Run: {COMMAND}"


@EVERY_CARD
def test_a_blank_card_reports_every_required_field(scope, card_type):
    problems = card_problems(Card(id="c1", type=card_type.type), Scope(scope.snapshot, card_type.kinds[0]))
    required = {name for name, field in card_type.fields.items() if field.required}
    assert {each.field for each in problems} == ({"text"} if card_type.type == "edit_message" else required)


@EVERY_CARD
def test_a_card_that_decides_can_be_rehearsed(card_type):
    is_a_formula = any(field.kind == "formula" for field in card_type.fields.values())
    if (issubclass(card_type, Branch) and not is_a_formula) or (issubclass(card_type, Trigger) and card_type.fields):
        assert any("boundaries" in vars(each) for each in card_type.__mro__ if each.__module__ != Trigger.__module__)
    if issubclass(card_type, Trigger):
        assert card_type.narrate("Fox", card_type.example) != f"Fox: {card_type.label}"
        assert set(card_type.supplies) <= {*card_type.example, *card_type.types}


@pytest.mark.parametrize(
    ("match", "text", "message", "fires"),
    [
        ("word", "gg", "GG, all!", True),
        ("word", "gg", "eggs", False),
        ("word", "good morning", "Good\n  morning", True),
        ("word", "c++", "I like C++.", True),
        ("word", "i'm new", "I’m new", True),
        ("word", "café", "cafe\u0301", True),
        ("anywhere", "gg", "eggs", True),
        ("anywhere", ".*", "eggs", False),
        ("start", "!help", "!help me", True),
        ("start", "!help", "try !help", False),
        ("exact", "ping", " Ping ", True),
        ("exact", "ping", "ping me", False),
    ],
)
def test_a_message_matches_as_people_type_it(scope, match, text, message, fires):
    document = read_graph(graph(("message_matches", {"text": text, "match": match}), YES))
    assert bool(try_event(document, scope, given={":text": message})["outcome"]) == fires


@pytest.mark.parametrize(
    ("value", "test", "to", "holds"),
    [
        ("10", ">", "9", True),
        ("10", "=", "10.0", True),
        ("2.5", "<=", 2, False),
        ("ten", ">", "9", False),
        ("", "<", "9", False),
        ("Tea", "=", "tea", True),
        ("Tea", "!=", "tea", False),
        ("tea", "!=", "5", True),
        ("green tea", "contains", "TEA", True),
    ],
)
def test_compare_takes_numbers_as_numbers_and_text_in_any_case(scope, value, test, to, holds):
    compare = ("compare", {"value": "{pick}", "test": test, "to": to})
    document = read_graph(graph(("command_used", {}), compare, YES, kind="command"))
    tried = try_event(document, Scope(scope.snapshot, "command", {"pick": ""}), given={"pick": value})
    assert bool(tried["outcome"]) == holds


@pytest.mark.parametrize(
    ("stay", "holds"), [("167h", False), ("1w", True), ("8 days", True), ("6 jours", False), ("1 semana", True)]
)
def test_time_in_the_server_counts_from_joining(scope, stay, holds):
    document = read_graph(graph(("boost_started", {}), ("time_in_server", {"at_least": "7d"}), YES))
    assert ("gets the DM" in simulate(document, scope, given={"time_in_server": stay})) == holds


def test_a_thread_is_in_its_channel(server):
    general = server.channels.get(name="general")
    Channel.objects.create(pk=77, server=server, name="chat", type=11, parent_id=general.pk)
    scope = Scope(snapshot_of(server), "reward")
    document = read_graph(graph(("level_up", {}), ("in_channel", {"channel": "general"}), YES))
    told = {name: simulate(document, scope, given={"channel": name}) for name in ("chat", "general", "levels")}
    assert [name for name, text in told.items() if "gets the DM" in text] == ["chat", "general"]


def test_links_run_in_order_and_a_card_runs_once(scope):
    cards = [("member_joined", {}), *(("send_dm", {"text": text}) for text in "abc")]
    document = read_graph(graph(*cards, links=["c1 next c3", "c1 next c2", "c3 next c4", "c2 next c4"]))
    assert [step["card"] for step in try_event(document, scope, given={})["path"]] == ["c1", "c3", "c4", "c2"]


def test_a_placeholder_is_looked_up_and_never_evaluated(scope):
    document = read_graph(graph(("command_used", {}), ("reply", {"text": "{say} {1+1} {{name}}"}), kind="command"))
    tried = try_event(document, Scope(scope.snapshot, "command", {"say": ""}), given={"say": "{server}"})
    assert tried["outcome"] == ["gets the reply “{server} {1+1} {Alex}”"]
