"""Admins see, correct and export stored values, and set the server's time zone."""

import csv
import io
import json
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from graphs.editor import value_editing
from graphs.models import Schedule, StoredValue, ValueDefinition
from tests.support.commands import Commands
from tests.support.graphs import graph, save
from tests.support.people import Client, person_id, role_id
from tomori.servers.models import ServerMember

COUNTING = graph(("member_joined", {}), ("set_value", {"value": "member.coins", "to": "{member.coins} + 1"}))


class Values:
    def __init__(self, api, server, guild):
        self.api, self.guild, self.path = api, guild, f"servers/{server.pk}/values/"

    def add(self, name, kind="number"):
        response = self.api.post(self.path, {"name": name, "type": kind})
        assert response.status_code == 201, response.json()
        return response.json()

    def listed(self):
        return {each["name"]: each for each in self.api.get(self.path).json()}

    def put(self, value, person, to, **more):
        holder = person_id(self.guild, person) if person else 0
        return self.api.put(f"{self.path}{value['id']}/entries/{holder}/", {"value": to, **more})

    def page(self, value, query=""):
        return self.api.get(f"{self.path}{value['id']}/entries/?{query}").json()

    def export(self, query=""):
        return b"".join(self.api.get(f"{self.path}export/?{query}").streaming_content).decode("utf-8-sig")


@pytest.fixture
def values(api, server, guild):
    return Values(api, server, guild)


def test_the_list_says_which_graphs_use_each_value(api, server, values, happen):
    save(api, server, COUNTING)
    command = Commands(api, server).add_graph("coins", ("reply", {"text": "{member.coins}"}))
    values.put(values.add("server.motto", "text"), None, "Be kind")
    happen("member_joined")
    coins, motto = values.listed().values()
    assert (coins["type"], coins["count"], coins["entry"]) == ("number", 1, None)
    assert coins["used_by"] == [
        {"name": "Level rewards", "url": f"/servers/{server.pk}/rewards/"},
        {"name": "/coins", "url": f"/servers/{server.pk}/commands/{command['id']}/graph/"},
    ]
    assert (motto["used_by"], motto["entry"]["shown"]) == ([], "Be kind")


def test_members_are_ranked_across_pages_without_those_who_left(server, values):
    coins = values.add("member.coins")
    amounts = {number: 100 - number // 2 for number in range(1, 31)} | {999: 5000}
    ServerMember.objects.bulk_create(ServerMember(server=server, account_id=n, name=f"m{n}") for n in range(1, 31))
    StoredValue.objects.bulk_create(
        StoredValue(definition_id=coins["id"], account_id=each, value=n, number=n) for each, n in amounts.items()
    )
    first, second = values.page(coins), values.page(coins, "page=2")
    rows = [(each["name"], each["rank"]) for each in first["entries"] + second["entries"]]
    assert rows[:5] == [("", None), ("m1", 1), ("m2", 2), ("m3", 2), ("m4", 4)]
    assert (rows[25], len(rows), first["has_more"], second["has_more"]) == (("m25", 24), 31, True, False)
    assert [each["rank"] for each in values.page(coins, "q=m30")["entries"]] == [30]
    assert [each["value"] for each in values.page(coins, "q=999")["entries"]] == [5000]
    assert [(each["name"], each["value"]) for each in values.page(coins, "q=fox")["entries"]] == [("Fox", None)]


def test_each_type_is_stored_as_graphs_read_it_and_can_be_sent_back(api, server, guild, values, stored):
    api.patch(f"servers/{server.pk}/time/", {"timezone": "Europe/Paris"})
    fox, veteran = person_id(guild, "Fox"), role_id(guild, "Veteran")
    cases = {
        "number": ("2.5", 2.5),
        "text": ("007", "007"),
        "boolean": (False, False),
        "date": ("2030-12-25T18:00:30", "2030-12-25T17:00:30+00:00"),
        "duration": ("1h30m", 5400),
        "member_list": ([fox], [fox]),
        "role": ("Veteran", veteran),
    }
    for kind, (typed, kept) in cases.items():
        value = values.add(f"server.a_{kind}", kind)
        answer = values.put(value, None, typed).json()
        assert stored(value["name"]) == kept
        assert values.put(value, None, answer["value"]).json() == answer
    assert values.listed()["server.a_member_list"]["entry"]["member_names"] == {fox: "Fox"}


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        ("number", "many"),
        ("number", 1e300),
        ("date", "soon"),
        ("member", "Fox"),
        ("member", "9" * 19),
        ("role", "{role}"),
        ("text", "x" * 6001),
        ("text_list", ["a", ""]),
        ("text_list", ["x" * 6000] * 20),
    ],
    ids=range(9),
)
def test_what_a_value_cannot_hold_is_refused_by_its_field(values, kind, typed):
    response = values.put(values.add("server.thing", kind), None, typed)
    assert (response.status_code, list(response.json())) == (400, ["value"])
    assert not StoredValue.objects.exists()


def test_a_correction_never_overwrites_what_a_run_stored_meanwhile(api, server, values, happen, stored):
    save(api, server, COUNTING)
    coins = values.listed()["member.coins"]
    values.put(coins, "Wren", 10)
    happen("member_joined", "Wren")
    for typed in (50, None):
        refused = values.put(coins, "Wren", typed, started_from={"value": 10})
        assert (refused.status_code, refused.json()["clashes"][0]["theirs"]) == (409, 11)
    assert values.put(coins, "Wren", 50, started_from={"value": 11}).status_code == 200
    happen("member_joined", "Wren")
    assert stored("member.coins", "Wren") == 51
    values.put(coins, "Wren", None)
    assert stored("member.coins", "Wren") is None


def test_a_correction_keeps_the_expiry_and_an_expired_value_is_not_set(values):
    coins, soon = values.add("member.coins"), timezone.now() + timedelta(hours=1)
    values.put(coins, "Fox", 1)
    StoredValue.objects.update(expires_at=soon)
    values.put(coins, "Fox", 2)
    assert StoredValue.objects.get().expires_at == soon
    StoredValue.objects.update(expires_at=timezone.now())
    assert (values.page(coins)["entries"], json.loads(values.export())) == ([], [])
    assert values.put(coins, "Fox", 3, started_from={"value": None}).json()["expires_at"] is None


def test_only_the_right_holder_can_be_given_a_value(api, values):
    coins, pot = values.add("member.coins"), values.add("server.pot")
    assert [values.put(coins, None, 1).status_code, values.put(pot, "Fox", 1).status_code] == [404, 404]
    assert "not in this server" in api.put(f"{values.path}{coins['id']}/entries/5/", {"value": 1}).json()["detail"]


def test_a_new_value_needs_a_free_name_and_room(api, values, monkeypatch):
    values.add("member.coins")
    for name in ("coins", "member.two words", "winner.coins", "member.level", "member.coins", f"server.{'x' * 40}"):
        assert api.post(values.path, {"name": name, "type": "number"}).status_code == 400, name
    monkeypatch.setattr(value_editing, "MAX_VALUES_A_SERVER", 1)
    assert "at most 1 values" in api.post(values.path, {"name": "server.pot", "type": "number"}).json()["detail"]


def test_a_new_value_may_not_break_a_graph_that_reads_it(api, server, values):
    save(api, server, graph(("member_joined", {}), ("grant_xp", {"amount": "{server.bonus} * 2"})))
    refused = api.post(values.path, {"name": "server.bonus", "type": "text"})
    assert "another type in: Level rewards" in refused.json()["detail"]
    assert values.add("server.bonus")["used_by"][0]["name"] == "Level rewards"


def test_a_value_in_use_can_be_cleared_but_not_deleted(api, server, values):
    save(api, server, COUNTING)
    coins = values.listed()["member.coins"]
    path = f"{values.path}{coins['id']}/"
    values.put(coins, "Fox", 5)
    assert api.delete(path).status_code == 409
    assert (api.delete(f"{path}entries/").status_code, StoredValue.objects.count()) == (204, 0)
    values.put(coins, "Fox", 5)
    save(api, server, graph())
    assert (api.delete(path).status_code, ValueDefinition.objects.count()) == (204, 0)


def test_json_is_exact_and_csv_cells_stay_text(server, guild, values):
    note, fox = values.add("member.note", "text"), person_id(guild, "Fox")
    values.put(note, "Fox", "=1+1;=2")
    values.put(values.add("server.debt"), None, -5)
    server.members.filter(name="Fox").update(name="@Föx")
    assert json.loads(values.export(f"value={note['id']}")) == [
        {
            "name": "member.note",
            "type": "text",
            "member": fox,
            "member_name": "@Föx",
            "value": "=1+1;=2",
            "expires_at": None,
        }
    ]
    assert list(csv.reader(io.StringIO(values.export("csv=true"))))[1:] == [
        ["member.note", "text", f"'{fox}", "'@Föx", "'=1+1;'=2", ""],
        ["server.debt", "number", "", "", "-5", ""],
    ]


def test_schedules_follow_the_servers_time_zone_unless_they_have_their_own(api, server):
    cards = [("schedule", {"cron": "0 9 * * *"}), ("schedule", {"cron": "0 9 * * *", "timezone": "America/Lima"})]
    save(api, server, graph(*cards, links=[]))
    path = f"servers/{server.pk}/time/"
    assert api.patch(path, {"timezone": "Mars/Olympus"}).status_code == 400
    answer = api.patch(path, {"timezone": "asia/tokyo"}).json()
    assert answer["timezone"] == "Asia/Tokyo"
    assert {each["timezone"] for each in answer["schedules"]} == {"Asia/Tokyo", "America/Lima"}
    assert [each.due_at.astimezone(ZoneInfo(each.due_in)).hour for each in Schedule.objects.all()] == [9, 9]
    assert api.patch(path, {"timezone": "Europe/Paris", "started_from": {"timezone": "UTC"}}).status_code == 409


def test_only_those_who_may_edit_have_values_in_their_menu(server, editor, teammate):
    link, page = f"/servers/{server.pk}/values/", f"/servers/{server.pk}/runs/"
    assert [link in Client(user).get(page).content.decode() for user in (editor, teammate)] == [True, False]
