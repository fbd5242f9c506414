"""What validation, the rehearsal and Test say about values, other members and time."""

import pytest

from graphs.document.graph import read_graph
from graphs.engine.rehearsal import rehearse
from tests.support.cards import BOOSTS, append, each, give, post, put, reply, wait, when
from tests.support.commands import USED, option
from tests.support.graphs import graph, save
from tests.support.people import Client, person_id, role_id

DAILY = ("schedule", {"cron": "0 9 * * *"})
TARGET = [option("target", "user")]
AMOUNT = {"options": [option("n", "integer")], "cooldown_seconds": 9}
XP = ("grant_xp", {"amount": 5})
RICH = graph(BOOSTS, put("member.coins", "{member.coins} + 1"), when("{member.coins} >= 100"), give())


def found(answer):
    return [
        (each["card"], each["code"], kind == "problems", each["message"])
        for kind in ("problems", "warnings")
        for each in answer.json()[kind]
    ]


@pytest.mark.parametrize(
    ("cards", "code", "blocks", "words"),
    [
        ([DAILY, give()], "no_member", True, "For each"),
        ([DAILY, post("{level}")], "no_member", True, "about no member"),
        ([DAILY, put("member.points", "1")], "no_member", True, "about no member"),
        ([BOOSTS, post("{member.pionts}")], "never_set", False, "Check its spelling"),
        ([BOOSTS, post("{total}")], "unknown_placeholder", True, "no card sets it"),
        ([BOOSTS, give(who="winner")], "unknown_placeholder", True, "{winner}"),
        ([BOOSTS, give(who="level")], "wrong_type", True, "not a member"),
        ([BOOSTS, ("grant_xp", {"amount": "{name}"})], "wrong_type", True, "takes number"),
        ([BOOSTS, give(duration="{level} * 2")], "wrong_type", True, "needs its unit"),
        ([BOOSTS, put("member.level", "1")], "name_taken", True, "cannot be set"),
        ([BOOSTS, put("x", "1", expires="1h")], "invalid", True, "lasts for one run"),
    ],
)
def test_a_problem_names_its_card_and_the_fix(api, saved, cards, code, blocks, words):
    ((*problem, message),) = found(api.post(f"graphs/{saved.pk}/check/", {"graph": graph(*cards)}))
    assert (problem, words in message) == (["c2", code, blocks], True), message


def test_a_list_holds_one_type(api, saved):
    document = graph(BOOSTS, append("server.x", "{member}"), append("server.x", "5"))
    assert [each[:3] for each in found(api.post(f"graphs/{saved.pk}/check/", {"graph": document}))] == [
        ("c3", "wrong_type", True)
    ]


@pytest.mark.parametrize(
    ("cards", "settings", "codes"),
    [
        ([give()], {"options": TARGET}, ["member_option_unused"]),
        ([give(who="target")], {"options": TARGET}, ["open_to_anyone"]),
        ([give(who="target")], {"options": TARGET, "allowed_roles": ["Moderator"]}, []),
        ([XP], {}, ["unlimited"]),
        ([XP], {"cooldown_seconds": 3600}, []),
        (
            [("grant_xp", {"amount": "{n}"})],
            AMOUNT,
            ["unlimited"],
        ),
        ([("grant_xp", {"amount": "min({n}, 9)"})], AMOUNT, []),
        ([put("member.n", "1")], {"anonymous": True, "private": True}, ["not_anonymous"]),
        ([give("{wish}")], {"options": [option("wish", "role")]}, ["required"]),
    ],
)
def test_a_command_that_is_open_to_abuse_is_pointed_out(api, commands, guild, cards, settings, codes):
    roles = [role_id(guild, name) for name in settings.get("allowed_roles", [])]
    command = commands.add(mode="graph", **settings | {"allowed_roles": roles})
    answer = api.post(f"graphs/{command['graph']}/check/", {"graph": graph(USED, *cards, reply(), kind="command")})
    assert [code for _card, code, *_rest in found(answer)] == codes


def rows(before, after, scope):
    return [row["text"] for row in rehearse(read_graph(before), read_graph(after), scope)["rows"]]


def test_the_rehearsal_tries_each_side_of_where_a_formula_changes(scope):
    after = graph(BOOSTS, put("member.coins", "{member.coins} + 1"), when("{member.coins} * 2 >= 300"), give())
    (told,) = rows(RICH, after, scope)
    assert told.startswith("A member starts boosting ({member.coins} is “99”): before, ")
    assert told.endswith("gets @Veteran; after, {member.coins} becomes “100”")


def test_the_rehearsal_tells_a_changed_amount_and_a_changed_time(scope):
    def daily(cron, amount):
        cards = [
            ("schedule", {"cron": cron}),
            each("top", value="xp", count=1),
            ("grant_xp", {"amount": amount, "who": "each"}),
        ]
        return graph(*cards, links=["c1 next c2", "c2 each c3"])

    (told,) = rows(daily("0 9 * * *", 5), daily("0 9 * * *", 50), scope)
    assert ("5 XP" in told, "50 XP" in told) == (True, True)
    lost, gained = rows(daily("0 9 * * *", 5), daily("0 10 * * *", 5), scope)
    assert ("every day at 09:00" in lost, "every day at 10:00" in gained) == (True, True)


@pytest.fixture
def tried(api, saved):
    def tried(document, client=api, **body):
        answer = client.post(f"graphs/{saved.pk}/test/", {"graph": document, **body})
        assert answer.status_code == 200, answer.json()
        return answer.json()

    return tried


def test_test_can_set_a_value(tried):
    assert ["gets @Veteran" in tried(RICH, given={"member.coins": n})["outcome"] for n in (98, 99)] == [False, True]


def test_test_can_move_time(tried):
    document = graph(BOOSTS, when("weekday({now}) = 7"), wait("1d"), post("{today}"))
    saturday, sunday = (tried(document, given={":time": f"2031-03-{day} 10:00"})["outcome"] for day in (15, 16))
    assert ("March 17, 2031" in str(saturday), "March 17, 2031" in str(sunday)) == (False, True)


def test_test_shows_real_values_only_to_editors(tried, api, server, stored, guild, teammate):
    document = save(api, server, RICH)
    stored("member.coins", "Fox", to=4321)
    fox = person_id(guild, "Fox")
    assert "4322" in str(tried(document, member=fox))
    assert "432" not in str(tried(document, Client(teammate), member=fox))
    assert stored("member.coins", "Fox") == 4321
