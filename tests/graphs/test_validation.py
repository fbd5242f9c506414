import pytest

from graphs.custom_commands.models import CustomCommand
from graphs.custom_commands.options import rules_of
from graphs.document.graph import read_graph
from graphs.document.problems import blocking
from graphs.document.scope import Scope
from graphs.editor.starters import starters_for
from graphs.engine.validation import find_problems
from tests.support.graphs import graph
from tomori.servers.permissions import Permission
from tomori.servers.snapshot import snapshot_of

LEVEL = ("level_reached", {"level": 5})
JOINS = ("member_joined", {})
USED = ("command_used", {})
BOOSTER = ("is_booster", {})
DM = ("send_dm", {"text": "Hi"})
REPLY = ("reply", {"text": "Hi"})
WAIT = ("wait", {"duration": "1h"})


@pytest.fixture
def problems(server):
    def problems(*cards, links=None):
        kind = "command" if USED in cards or cards == (REPLY,) else "reward"
        scope = Scope(snapshot_of(server), kind, {"n": "a number"} if kind == "command" else {})
        return find_problems(read_graph(graph(*cards, links=links, kind=kind)), scope)

    return problems


def compare(test, to, value="level"):
    return "compare", {"value": value, "test": test, "to": to}


@pytest.mark.parametrize(
    ("cards", "code", "blocks", "words"),
    [
        ([LEVEL, ("give_role", {"role": "Admin"})], "role_above_bot", True, "drag the bot's role above it"),
        ([LEVEL, ("remove_role", {"role": "Server Booster"})], "managed_role", True, "Choose another"),
        ([LEVEL, ("give_role", {"role": "@everyone"})], "everyone_role", True, "Choose another"),
        ([LEVEL, ("give_role", {"role": "Vetran"})], "unknown_role", True, "Did you mean @Veteran?"),
        ([LEVEL, ("give_role", {"role": "Moderator"})], "dangerous_role", False, "moderation"),
        ([LEVEL, ("send_message", {"channel": "rules", "text": "Hi"})], "cannot_write", True, "Send Messages"),
        ([LEVEL, ("send_message", {"channel": "level", "text": "Hi"})], "unknown_channel", True, "#levels"),
        ([LEVEL, ("send_message", {"channel": "levels", "text": "Hi", "title": "A"})], "unused", False, "embed"),
        ([LEVEL, ("send_dm", {"text": "{guesses}"})], "unknown_placeholder", True, "You can use: {member}"),
        ([LEVEL, compare("=", "1", "guesses"), DM], "unknown_placeholder", True, "does not supply {guesses}"),
        ([LEVEL, compare(">", "many"), DM], "invalid", True, "needs a number"),
        ([LEVEL, ("wait", {"duration": 30}), DM], "invalid", True, "a unit"),
        ([LEVEL, ("wait", {"duration": "2 months"}), DM], "invalid", True, "a unit"),
        ([LEVEL, WAIT], "dead_end", False, "Link it"),
        ([JOINS, REPLY], "no_channel", True, "“Member joined” happens in no channel"),
    ],
)
def test_a_problem_names_its_card_and_the_fix(problems, cards, code, blocks, words):
    (problem,) = problems(*cards)
    assert (problem.card, problem.code, problem.blocks) == ("c2", code, blocks)
    assert words in problem.message


def test_a_name_that_two_roles_have_is_refused_with_their_ids(server, problems):
    server.roles.filter(name="Regular").update(name="Veteran")
    (problem,) = problems(LEVEL, ("give_role", {"role": "Veteran"}))
    assert all(str(role.pk) in problem.message for role in server.roles.filter(name="Veteran"))


def test_a_name_is_found_however_its_accents_were_typed(server, problems):
    server.roles.filter(name="Veteran").update(name="Vétéran")
    assert problems(LEVEL, ("give_role", {"role": "@ve\u0301te\u0301ran"})) == []


def test_a_deleted_role_or_channel_flags_its_cards(server, problems):
    role, channel = server.roles.get(name="Veteran"), server.channels.get(name="levels")
    for each in (role, channel):
        each.deleted = True
        each.save()
    found = problems(LEVEL, ("has_role", {"role": role.pk}), ("send_message", {"channel": channel.pk, "text": "Hi"}))
    assert [(each.card, each.message.split(".")[0]) for each in found] == [
        ("c2", "@Veteran was deleted in Discord"),
        ("c3", "#levels was deleted in Discord"),
    ]


def test_an_embed_needs_embed_links(server, problems):
    denied = {str(server.pk): {"allow": 0, "deny": int(Permission.EMBED_LINKS)}}
    server.channels.filter(name="levels").update(overwrites=denied)
    found = problems(LEVEL, ("send_message", {"channel": "levels", "text": "Hi", "style": "embed"}))
    assert [each.code for each in found] == ["cannot_embed"]


def test_a_cycle_blocks_and_a_stray_card_warns(problems):
    found = problems(LEVEL, DM, DM, DM, links=["c1 next c2", "c2 next c3", "c3 next c2"])
    assert [(each.code, each.blocks) for each in found] == [("cycle", True), ("unreachable", False)]
    assert "c2 → c3" in found[0].message or "c3 → c2" in found[0].message


@pytest.mark.parametrize(
    ("cards", "links", "card"),
    [
        ([LEVEL, BOOSTER, BOOSTER, DM], ["c1 next c2", "c2 no c3", "c3 yes c4"], "c3"),
        ([LEVEL, ("level_range", {"min_level": 10}), DM], None, "c2"),
        ([JOINS, ("level_range", {"max_level": 9}), DM, compare(">=", "10"), DM], None, "c4"),
        ([LEVEL, ("in_channel", {"channel": "general"}), ("in_channel", {"channel": "levels"}), DM], None, "c3"),
        ([("wordle_solved", {"max_guesses": 3}), compare(">", "3", "guesses"), DM], None, "c2"),
        (
            [LEVEL, ("time_in_server", {"at_least": "7d"}), ("time_in_server", {"at_least": "1d"}), DM],
            ["c1 next c2", "c2 yes c3", "c3 no c4"],
            "c3",
        ),
    ],
)
def test_conditions_that_can_never_both_hold_warn(problems, cards, links, card):
    assert [(each.code, each.card, each.blocks) for each in problems(*cards, links=links)] == [
        ("contradiction", card, False)
    ]


@pytest.mark.parametrize(
    ("cards", "links"),
    [
        ([LEVEL, BOOSTER, WAIT, BOOSTER, DM], ["c1 next c2", "c2 no c3", "c3 next c4", "c4 yes c5"]),
        ([LEVEL, BOOSTER, BOOSTER, DM], ["c1 next c2", "c2 no c3", "c2 yes c3", "c3 yes c4"]),
        ([("level_up", {"every": 5}), ("level_range", {"min_level": 11, "max_level": 19}), DM], None),
        ([LEVEL, ("has_role", {"role": "Regular"}), ("has_role", {"role": "Veteran"}), DM], None),
        ([USED, REPLY, compare(">", "2", "n"), compare("<", "3", "n"), DM], None),
        (
            [LEVEL, ("level_reached", {"level": 20}), ("level_range", {"min_level": 10}), DM],
            ["c1 next c3", "c2 next c3", "c3 yes c4"],
        ),
    ],
)
def test_conditions_that_can_both_hold_do_not(problems, cards, links):
    assert problems(*cards, links=links) == []


@pytest.mark.parametrize(
    ("cards", "links", "expected"),
    [
        ([USED, DM], None, [("no_reply", "c1")]),
        ([USED, REPLY], [], [("no_reply", "c1")]),
        ([USED, BOOSTER, REPLY], None, [("no_reply", "c2")]),
        ([USED, WAIT, REPLY], None, [("no_reply", "c2")]),
        ([USED, REPLY, WAIT, REPLY], None, []),
        ([REPLY], None, [("no_trigger", None)]),
        ([USED, BOOSTER, REPLY], ["c1 next c2", "c2 yes c3", "c2 no c3"], []),
        ([USED, REPLY, BOOSTER, WAIT, DM], None, []),
        ([USED, BOOSTER, DM, REPLY], ["c1 next c2", "c2 yes c3", "c1 next c4"], []),
    ],
)
def test_every_way_through_a_command_must_reply(problems, cards, links, expected):
    assert [(each.code, each.card) for each in problems(*cards, links=links) if each.blocks] == expected


@pytest.mark.parametrize("kind", ["reward", "command"])
def test_a_starter_lacks_nothing_but_what_it_asks_for(scope, kind):
    for each in starters_for(kind):
        asked = {(place["card"], place["path"][0]) for ask in each.asks for place in ask.places}
        problems = blocking(find_problems(each.graph, scope_for(each, scope)))
        assert {(problem.card, problem.field) for problem in problems} <= asked, each.label


def scope_for(starter, scope):
    rules = rules_of(CustomCommand(options=starter.options))
    return Scope(scope.snapshot, starter.graph.kind, dict.fromkeys(rules.options, ""), command=rules)
