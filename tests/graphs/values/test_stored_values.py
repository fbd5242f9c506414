from collections import Counter

import pytest

from graphs.levels.xp import xp_of
from graphs.models import StoredValue, ValueDefinition, Waiting
from graphs.runtime.runlog import runs_in_words
from tests.support.cards import BOOSTS, append, give, post, put, reply, wait, when
from tests.support.commands import option
from tests.support.graphs import at_once, graph, save, sent
from tomori.accounts.export_and_erasure import erase_account, export_account

COUNT = put("member.points", "{member.points} + 1")


def test_each_member_has_their_own_value_and_graphs_share_it(commands, use, api, server, happen):
    count = commands.add_graph("count", COUNT, put("server.total", "{server.total} + 1"), reply("{member.points}"))
    assert [use(count, name) for name in ("Fox", "Fox", "Wren")] == ["1", "2", "1"]
    save(api, server, graph(BOOSTS, post("{member.points} of {server.total}")))
    happen("boost_started", "Fox")
    assert sent() == ["2 of 3"]


def test_200_purchases_at_once_with_money_for_one_deliver_one(transactional_db, commands, use, stored, server, member):
    cards = [when("{member.coins} >= 100"), put("member.coins", "{member.coins} - 100"), ("grant_xp", {"amount": 7})]
    links = ["c1 next c2", "c2 yes c3", "c3 next c4", "c4 next c5", "c2 no c6"]
    buy = commands.add_graph("buy", *cards, reply("bought"), reply("too poor"), links=links)
    stored("member.coins", "Wren", to=150)
    answers = at_once(lambda _thread: [use(buy) for _ in range(10)], times=20)
    assert Counter(each for thread in answers for each in thread) == {"bought": 1, "too poor": 199}
    assert (stored("member.coins", "Wren"), xp_of(server, member("Wren").id)) == (50, 7)


def test_runs_at_once_lose_no_update(transactional_db, commands, use, stored):
    count = commands.add_graph("count", put("server.total", "{server.total} + 1"), reply("{server.total}"))
    answers = at_once(lambda thread: [use(count, ["Fox", "Wren"][thread % 2]) for _ in range(5)], times=8)
    assert sorted(int(each) for thread in answers for each in thread) == list(range(1, 41))


def test_a_formula_that_fails_undoes_its_whole_run(commands, use, stored, server, member):
    before = [("once", {}), COUNT, give(), ("grant_xp", {"amount": 5}), post("Delivered")]
    links = [*(f"c{n} next c{n + 1}" for n in (1, 3, 4, 5, 6, 7)), "c2 yes c3", "c2 no c9"]
    after = [put("member.share", "10 / {n}"), reply("paid"), reply("again")]
    split = commands.add_graph("split", *before, *after, links=links, options=[option("n", "integer")])
    assert use(split, n=0) == "A formula divided by zero."
    assert (sent(), stored("member.points", "Wren"), xp_of(server, member("Wren").id)) == ([], None, 0)
    assert use(split, n=4) == "paid"
    assert (stored("member.share", "Wren"), sent()) == (2.5, ["add_role", "Delivered"])


def test_a_failed_command_says_so_privately_and_starts_no_cooldown(commands, discord):
    cards = [put("share", "10 / {n}"), reply("{share}")]
    commands.add_graph("split", *cards, options=[option("n", "integer")], cooldown_seconds=600)
    discord.settle()
    refusal = discord.command("Fox", "split", n=0)
    assert (refusal["content"], refusal["flags"] & 64) == ("Nothing was done. A formula divided by zero.", 64)
    assert discord.command("Fox", "split", n=5)["content"] == "2"


def test_the_run_log_gives_the_reason(api, server, happen):
    save(api, server, graph(BOOSTS, post("Thanks"), put("member.points", "1 / {xp}")))
    happen("boost_started")
    assert (sent(), "divided by zero" in runs_in_words(server, "Wren")) == ([], True)


def test_a_value_is_forgotten_after_its_time(commands, use, later):
    count = commands.add_graph("count", put("member.n", "{member.n} + 1", expires="1h"), reply("{member.n}"))
    assert use(count) == "1"
    later(minutes=59)
    assert use(count) == "2"
    later(minutes=60)
    assert use(count) == "1"


def test_a_name_with_no_dot_lasts_for_one_run_waits_included(api, server, happen, later):
    save(api, server, graph(BOOSTS, put("n", "{n} + {xp} + 5"), wait("1d"), put("n", "{n} * 2"), post("{n}")))
    happen("boost_started")
    happen("boost_started")
    later(days=1)
    assert (sent(), StoredValue.objects.count()) == (["10", "10"], 0)


def test_a_wait_takes_a_formula(commands, use, later):
    cards = [reply(), wait("{hours} * 1h"), post("Now")]
    use(commands.add_graph("later", *cards, options=[option("hours", "integer")]), hours=3)
    later(minutes=179)
    assert (sent(), Waiting.objects.count()) == ([], 1)
    later(minutes=1)
    assert sent() == ["Now"]


def test_what_a_member_stored_stays_text(commands, use):
    note = commands.add_graph("note", put("server.note", "{text}"), reply("{server.note}"), options=[option("text")])
    assert use(note, text="{xp} + 1 @everyone **") == r"{xp} + 1 \@everyone \*\*"


def test_a_list_adds_removes_and_gives_its_oldest(commands, use):
    word = [option("word")]
    add = commands.add_graph("add", append("server.words", "{word}"), reply("{server.words}"), options=word)
    removal = ("remove_from_list", {"value": "server.words", "item": "{word}"})
    remove = commands.add_graph("remove", removal, reply("{server.words.count}"), options=word)
    taking = [("take_from_list", {"value": "server.words"}), reply("{item}"), reply("none")]
    take = commands.add_graph("take", *taking, links=["c1 next c2", "c2 yes c3", "c2 no c4"])
    assert [use(add, word=each) for each in "abca"][-1] == "a, b, c, a"
    assert [use(remove, word=each) for each in "Az"] == ["3", "3"]
    assert [use(take) for _ in range(4)] == ["b", "c", "a", "none"]


@pytest.mark.parametrize(
    ("card", "full", "reason"),
    [
        (append("server.x", "1"), tuple(range(1000)), "at most 1,000 items"),
        (put("server.x", '{server.x} + "a"'), "a" * 6000, "at most 6,000 characters"),
        (put("server.x", "{server.x} + 1"), 2**53 - 1, "too large"),
    ],
)
def test_a_value_past_its_limit_is_refused_by_name(commands, use, stored, card, full, reason):
    grow = commands.add_graph("grow", card, reply())
    kept = stored("server.x", to=full)
    assert reason in use(grow)
    assert stored("server.x") == kept


def test_a_server_has_at_most_200_values(commands, server):
    ValueDefinition.objects.bulk_create(
        ValueDefinition(server=server, name=f"server.v{n}", type="number") for n in range(200)
    )
    command = commands.add_graph("old", put("server.v1", "1"), reply())
    (problem,) = commands.save_graph(command, put("server.new", "1"), reply()).json()["problems"]
    assert "at most 200 stored values" in problem["message"]


def test_a_value_keeps_its_type_once_something_is_stored(commands, use):
    command = commands.add_graph("set", put("server.x", "1"), reply())
    assert commands.save_graph(command, put("server.x", "{now}"), reply()).status_code == 200
    use(command)
    (problem,) = commands.save_graph(command, put("server.x", "1"), reply()).json()["problems"]
    assert problem["message"] == "{server.x} holds date, but this gives number."


def test_a_stored_value_is_not_hidden_by_a_later_built_in(commands, use, server, stored):
    ValueDefinition.objects.create(server=server, name="member.joined", type="text")
    stored("member.joined", "Wren", to="mine")
    assert use(commands.add_graph("show", reply("{member.joined}"))) == "mine"


def test_a_member_is_ranked_by_a_value(commands, use, stored, server):
    rank = commands.add_graph("rank-me", COUNT, reply("{member.points.rank}"))
    stored("member.points", "Fox", to=2)
    assert [use(rank) for _ in range(3)] == ["2", "1", "1"]
    stored("member.points", "Heron", to=100)
    assert use(rank) == "2"
    server.members.filter(name="Heron").delete()
    assert use(rank) == "1"


def test_values_are_exported_and_erased_with_their_member(transactional_db, commands, use, stored, member):
    cards = [COUNT, append("server.entrants", "{member}"), put("server.last", "{member}"), reply()]
    enter, wren = commands.add_graph("enter", *cards), member("Wren").id
    for name in ("Fox", "Wren"):
        use(enter, name)
    exported = export_account(wren)
    assert [each["value"] for each in exported["stored_values"]] == [1]
    assert len(exported["values_that_name_you"]) == 2
    erase_account(wren)
    assert (stored("member.points", "Wren"), stored("member.points", "Fox")) == (None, 1)
    assert (stored("server.entrants"), stored("server.last")) == ([str(member("Fox").id)], None)
