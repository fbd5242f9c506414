"""One card for the roles of many levels: live, in previews, in a sync, from an import, and folded from a ladder."""

import pytest

from graphs.document.curves import MEE6
from graphs.document.graph import read_graph
from graphs.engine.rehearsal import rehearse
from graphs.runtime.versions import reward_graph_of, scope_of
from tests.support.graphs import graph, save
from tests.support.levels import LEVEL_ROLES, ladder, table


@pytest.fixture
def path(server):
    return f"graphs/{reward_graph_of(server).pk}/"


@pytest.fixture
def jump(levels, discord):
    def jump(level):
        body = {"xp": MEE6.xp_for(level), "fire_rewards": True}
        assert levels.api.put(f"{levels.path}members/{levels.id('Wren')}/", body).status_code == 200
        discord.settle()
        return levels.roles_of("Wren") & set(LEVEL_ROLES.values())

    return jump


@pytest.mark.parametrize(("keep_highest", "at_12"), [(True, {"Regular"}), (False, {"Newcomer", "Regular"})])
def test_a_jump_ends_with_the_right_roles_and_one_announcement(api, server, levels, jump, keep_highest, at_12):
    save(api, server, table(keep_highest=keep_highest, announcement="{role} at {level}", channel="levels"))
    assert jump(12) == at_12
    assert levels.posted() == [f"<@&{levels.role('Regular')}> at 10"]
    assert len(levels.queued("add_role")) == len(at_12)
    assert jump(19) == at_12
    assert jump(20) == ({"Veteran"} if keep_highest else set(LEVEL_ROLES.values()))
    assert len(levels.posted()) == 2


def test_a_jump_takes_a_role_from_far_below_and_runs_later_cards_at_each_level(api, server, levels, jump):
    document = table(("send_message", {"channel": "levels", "text": "{role}"}), keep_highest=True)
    save(api, server, document)
    assert jump(5) == {"Newcomer"}
    assert jump(25) == {"Veteran"}
    assert levels.posted() == [f"<@&{levels.role(name)}>" for name in LEVEL_ROLES.values()]


def test_with_nowhere_to_announce_the_role_is_still_given(api, server, levels, jump):
    save(api, server, table(announcement="Well done"))
    assert (jump(5), levels.posted()) == ({"Newcomer"}, [])


def test_a_table_needs_no_other_card_and_names_its_faults(api, path):
    def check(document):
        found = api.post(f"{path}check/", {"graph": document}).json()
        return [each["message"] for each in (*found["problems"], *found["warnings"])]

    assert check(table(announcement="{member} is now {role}")) == []
    assert check(table(rows={5: "Regular", 9: "Regular"})) == [
        "@Regular is in two rows. Remove one, or choose another role."
    ]
    assert check(table(rows={5: "Regular", 9: ""})) == ["Row 2: “Role” is required."]


def test_the_rehearsal_tells_each_row_that_differs(server):
    before, after = table(keep_highest=True), table(rows={5: "Newcomer", 12: "Regular", 20: "Veteran"})
    rows = rehearse(read_graph(before), read_graph(after), scope_of(reward_graph_of(server)))["rows"]
    assert {row["event"]: (row["lost"], row["gained"]) for row in rows} == {
        "A member reaches level 10": (["gets @Regular", "loses @Newcomer"], []),
        "A member reaches level 12": ([], ["gets @Regular"]),
        "A member reaches level 20": (["loses @Regular"], []),
    }


def test_a_sync_reads_the_table(api, server, levels):
    save(api, server, table(keep_highest=True))
    levels.put_at("Wren", 25)
    server.members.filter(name="Wren").update(role_ids=[int(levels.role("Newcomer"))])
    examples = api.get(f"{levels.path}role-sync/preview/").json()["examples"]
    assert [(each["name"], each["gains"], each["loses"]) for each in examples] == [
        ("Wren", ["@Veteran"], ["@Newcomer"])
    ]
    rows = api.get(f"{levels.path}roles/?every_card=true").json()
    assert (len(rows), all(row["in_table"] for row in rows)) == (5, True)


def fold(api, path, document):
    found = api.post(f"{path}fold/", {"graph": document}).json()["fold"]
    card = found and {"id": "table", "type": "level_roles", "fields": found["table"]}
    return found and found["rest"] | {"cards": [card, *found["rest"]["cards"]]}


def test_a_ladder_folds_into_one_card_that_does_the_same(api, server, levels, path):
    before = ladder(lambda level, role: f"{{member}} is <@&{levels.role(role)}> at level {level}!")
    after = fold(api, path, before)
    (card,) = after["cards"]
    assert card["fields"]["announcement"] == "{member} is {role} at level {level}!"
    assert (card["fields"]["keep_highest"], len(card["fields"]["rewards"])) == (True, 3)
    rehearsed = rehearse(read_graph(before), read_graph(after), scope_of(reward_graph_of(server)))
    assert (rehearsed["rows"], rehearsed["events"] >= 3) == ([], True)
    save(api, server, after)


def test_what_a_table_cannot_say_stays_as_cards(api, server, path):
    before = ladder(lambda level, role: f"Only {'very ' * level}few get here")
    after = fold(api, path, before)
    assert [card["type"] for card in after["cards"]] == ["level_roles", *["level_reached", "send_message"] * 3]
    assert rehearse(read_graph(before), read_graph(after), scope_of(reward_graph_of(server)))["rows"] == []


def test_conditional_timed_and_unfinished_rewards_are_not_folded(api, path):
    def rewards(*between, **more):
        rows = LEVEL_ROLES.items()
        chains = [
            [("level_reached", {"level": at}), *between, ("give_role", {"role": role, **more})] for at, role in rows
        ]
        document = graph(*(card for chain in chains for card in chain))
        triggers = {card["id"] for card in document["cards"] if card["type"] == "level_reached"}
        return document | {"links": [link for link in document["links"] if link["to"] not in triggers]}

    assert fold(api, path, rewards())
    assert fold(api, path, rewards(("is_booster", {}))) is None
    assert fold(api, path, rewards(("wait", {"duration": "1d"}))) is None
    assert fold(api, path, rewards(duration="7d")) is None
    assert fold(api, path, rewards(("send_dm", {}))) is None


def test_an_import_brings_its_rewards_as_one_table_and_undo_removes_it(api, server, levels):
    rewards = [{"rank": level, "role": {"id": levels.role(name)}} for level, name in LEVEL_ROLES.items()]
    file = {"players": [{"id": levels.id("Wren"), "xp": 500}], "role_rewards": rewards}
    imported = levels.bring(file, rewards=True)
    (card,) = api.get(f"servers/{server.pk}/reward-graph/").json()["graph"]["cards"]
    assert (card["type"], [row["level"] for row in card["fields"]["rewards"]]) == ("level_roles", [5, 10, 20])
    levels.finish(api.post(f"{imported}undo/"))
    assert api.get(f"servers/{server.pk}/reward-graph/").json()["graph"]["cards"] == []
