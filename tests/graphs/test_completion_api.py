"""What the editor asks while a card is filled in: names, a formula's result, and a schedule's next times."""

from datetime import datetime
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

import pytest

from tests.support.commands import USED, Commands, option
from tests.support.graphs import graph, save
from tests.support.people import Client, person_id

COUNTING = graph(("member_joined", {}), ("set_value", {"value": "member.coins", "to": "{member.coins} + 1"}))


@pytest.fixture
def tried(api, saved):
    def tried(formula, client=api, **more):
        body = {"graph": COUNTING, "card": "c2", "formula": formula, **more}
        return client.post(f"graphs/{saved.pk}/formula/", body).json()

    return tried


def test_a_card_is_offered_the_names_that_reach_it_with_member_options_first(api, server):
    command = Commands(api, server).add("gift", mode="graph", options=[option("note"), option("friend", "user")])
    cards = [("for_each", {"among": "top", "value": "xp", "count": 3, "name": "winner"}), ("send_dm", {})]
    cards += [("set_value", {"value": "member.coins", "to": "1"})]
    screen = graph(USED, *cards, links=["c1 next c2", "c2 each c3", "c2 next c4"], kind="command")

    def names(card):
        answer = api.post(f"graphs/{command['graph']}/names/", {"graph": screen, "card": card}).json()
        return {each["name"]: each for each in answer["names"]}

    inside = names("c3")
    assert next(iter(inside)) == "friend"
    assert [inside[name]["settable"] for name in ("winner.coins", "winner.level", "note")] == [True, False, False]
    assert "winner" not in names("c4")


def test_a_formula_gives_its_result_with_the_values_of_test(tried):
    assert tried("{member.coins} * 2", given={"member.coins": 21}) == {
        "type": "number",
        "result": "42 (number)",
        "problem": "",
    }


@pytest.mark.parametrize(
    ("formula", "problem"),
    [("{level} +", "ends too early"), ("{nothing}", "Nothing fills {nothing}"), ("1 / {member.coins}", "this fails")],
)
def test_a_formulas_mistake_is_named(tried, formula, problem):
    assert problem in tried(formula)["problem"]


def test_a_formula_shows_real_values_only_to_those_who_may_edit(api, server, guild, teammate, stored, tried):
    save(api, server, COUNTING)
    stored("member.coins", "Fox", to=77)
    results = [
        tried("{member.coins}", each, member=person_id(guild, "Fox"))["result"] for each in (api, Client(teammate))
    ]
    assert results == ["77 (number)", "0 (number)"]


def test_a_schedule_gives_its_next_times_or_none(api, saved):
    def asked(**fields):
        return api.get(f"graphs/{saved.pk}/next-times/?{urlencode(fields)}").json()

    times = asked(cron="30 9 * * 1", timezone="Asia/Tokyo")["times"]
    assert [f"{datetime.fromisoformat(each).astimezone(ZoneInfo('Asia/Tokyo')):%u %H:%M}" for each in times] == [
        "1 09:30"
    ] * 3
    assert asked(cron="0 9 31 2 *")["times"] == asked(cron="0 9 * * *", timezone="Mars")["times"] == []
