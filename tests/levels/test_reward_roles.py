import pytest

from graphs.levels import role_sync, sync_plans
from graphs.levels.adjusting import adjust_xp
from graphs.levels.jobs import advance_role_syncs
from graphs.levels.models import MemberXp
from graphs.levels.rewards import reward_roles_of
from tests.support.graphs import VETERAN, graph, save
from tests.support.levels import REPLACING, STACKED, run_sync
from tests.support.people import Client
from tomori.discord.events import Member
from tomori.discord.models import OutboxItem
from tomori.sandbox import people
from tomori.sandbox.world import user

AT_5, GIVE = ("level_reached", {"level": 5}), ("give_role", {"role": "Veteran"})


@pytest.fixture
def set_level(levels, discord):
    def set_level(person, level):
        discord.command("Otter", "xp set", member=levels.id(person), level=level)
        discord.settle()
        return levels.roles_of(person)

    return set_level


@pytest.fixture
def rejoin(levels, discord):
    def rejoin(person, *, pending=False):
        with discord.world.lock:
            account = people.leave(discord.world, levels.guild["id"], levels.id(person))
            people.join(discord.world, levels.guild["id"], account, pending=pending)
        discord.settle()
        return levels.roles_of(person)

    return rejoin


@pytest.mark.parametrize(("rewards", "at_17"), [(STACKED, {"Newcomer", "Regular"}), (REPLACING, {"Regular"})])
def test_roles_follow_a_jump_between_rewards_and_a_demotion(levels, api, set_level, rewards, at_17):
    save(api, levels.server, rewards)
    assert set_level("Wren", 3) == set()
    assert set_level("Wren", 17) == at_17
    assert set_level("Wren", 7) == {"Newcomer"}
    assert set_level("Wren", 0) == set()


def test_a_demotion_takes_back_a_role_that_is_still_on_its_way(levels, api):
    save(api, levels.server, graph(AT_5, GIVE))
    wren = Member(int(levels.id("Wren")))
    adjust_xp(levels.server, "up", wren, lambda _xp: 2000)
    adjust_xp(levels.server, "down", wren, lambda _xp: 0)
    assert list(OutboxItem.objects.order_by("pk").values_list("kind", flat=True)) == ["add_role", "remove_role"]


def test_roles_come_back_after_a_rejoin_only_if_asked_and_never_while_pending(levels, api, discord, rejoin):
    save(api, levels.server, REPLACING)
    levels.put_at("Wren", 12)
    assert rejoin("Wren") == set()
    levels.configure(restore_roles_on_rejoin=True)
    assert rejoin("Wren") == {"Regular"}
    assert rejoin("Wren", pending=True) == set()
    assert api.get(f"{levels.path}role-sync/preview/").json()["examples"] == []
    with discord.world.lock:
        discord.world.change_member(levels.guild["id"], levels.id("Wren"), nick="Still screening")
    discord.settle()
    assert levels.roles_of("Wren") == set()
    with discord.world.lock:
        discord.world.change_member(levels.guild["id"], levels.id("Wren"), pending=False)
    discord.settle()
    assert levels.roles_of("Wren") == {"Regular"}


def test_a_sync_does_what_it_previewed_and_nothing_else(levels, api, discord, monkeypatch):
    monkeypatch.setattr(role_sync, "CHANGES_AT_ONCE", 1)
    monkeypatch.setattr(sync_plans, "MEMBERS_AT_ONCE", 2)
    noisy = [("send_message", {"channel": "levels", "text": "Hi"}), ("send_dm", {"text": "Hi"})]
    save(api, levels.server, graph(AT_5, *noisy, ("grant_xp", {"amount": 5}), ("give_role", {"role": "Regular"})))
    levels.configure(announce="dm")
    levels.put_at("Wren", 9)
    levels.put_at("Fox", 5)
    before, preview = levels.everyone(), api.get(f"{levels.path}role-sync/preview/?take_unearned=true").json()
    assert (preview["members"], preview["roles"]) == (3, [{"name": "@Regular", "gained": 2, "lost": 1}])
    assert not OutboxItem.objects.exists()
    sync = run_sync(levels, take_unearned=True)
    assert (sync["state"], sync["total"], sync["changed"], sync["failed"]) == ("done", 3, 3, 0)
    assert [discord.has_role(person, "Regular") for person in ("Wren", "Fox", "Moth")] == [True, True, False]
    assert (discord.wiretap.sent("POST", "/messages"), levels.everyone()) == ([], before)
    discord.settle()
    assert api.post(f"{levels.path}role-sync/").status_code == 400


def test_a_role_given_by_hand_outlasts_a_sync_and_a_demotion_below_its_level(levels, api, set_level):
    save(api, levels.server, STACKED)
    levels.put_at("Moth", 7)
    assert run_sync(levels)["changed"] == 1
    assert levels.roles_of("Moth") == {"Regular", "Newcomer"}
    assert set_level("Moth", 2) == {"Regular"}


def test_a_sync_keeps_to_discords_limit_waits_out_a_shared_one_and_delays_no_live_reward(levels, api, discord):
    world, limits, guild_id = discord.world, discord.sandbox.limits, levels.guild["id"]
    crowd = [str(700_000_000_000_000_000 + number) for number in range(60)]
    with world.lock:
        for each in crowd:
            people.join(world, guild_id, user(each, f"Member {each}"))
    discord.settle()
    levels.server.xp.bulk_create(MemberXp(server=levels.server, account_id=each, xp=2000) for each in crowd)
    cards = [
        AT_5,
        ("give_role", {"role": "Newcomer"}),
        ("message_matches", {"text": "gg"}),
        ("give_role", {"role": "Veteran"}),
    ]
    save(api, levels.server, graph(*cards, links=["c1 next c2", "c3 next c4"]))

    def interrupt(_request):
        if len(discord.wiretap.sent("PUT", "/roles/")) == 5:
            limits.exhaust_shared(guild_id, 0.5)
            discord.say("Fox", "gg")

    discord.wiretap.interceptors.append(interrupt)
    sync = run_sync(levels)

    assert (sync["state"], sync["changed"], sync["failed"]) == ("done", 60, 0)
    assert all(levels.guild["members"][each]["roles"] == [levels.role("Newcomer")] for each in crowd)
    assert limits.refused == {"shared": 1}
    assert discord.has_role("Fox", "Veteran")
    assert levels.role("Veteran") not in discord.wiretap.sent("PUT", "/roles/")[-1].path


def test_a_role_that_discord_refuses_in_a_sync_is_counted_with_its_fix(levels, api, discord):
    save(api, levels.server, VETERAN)
    levels.put_at("Fox", 30)
    discord.wiretap.refuse("PUT", "/roles/", 403, {"message": "Missing Permissions", "code": 50013})
    sync = run_sync(levels)
    assert (sync["changed"], sync["failed"]) == (0, 1)
    assert "drag its role above this one" in sync["trouble"]


def test_a_role_out_of_the_bots_reach_is_named_and_not_tried(levels, api):
    save(api, levels.server, graph(AT_5, GIVE))
    levels.put_at("Fox", 30)
    levels.server.roles.filter(name="Veteran").update(position=99)
    preview = api.get(f"{levels.path}role-sync/preview/").json()
    assert preview["members"] == 0
    assert preview["skipped"][0].startswith("@Veteran is above the bot's role.")


def test_one_sync_runs_at_a_time_and_can_be_stopped(levels, api, editor):
    save(api, levels.server, STACKED)
    levels.put_at("Fox", 30)
    path = f"{levels.path}role-sync/"
    assert "Link your Discord account" in Client(editor).post(path).json()["detail"]
    assert [api.post(path).status_code for _ in range(2)] == [202, 409]
    assert api.delete(path).json()["sync"]["state"] == "stopped"
    assert set(OutboxItem.objects.values_list("state", flat=True)) == {"cancelled"}


def test_a_sync_stops_when_the_rewards_change_under_it(levels, api, discord, monkeypatch):
    monkeypatch.setattr(role_sync, "CHANGES_AT_ONCE", 1)
    save(api, levels.server, graph(AT_5, GIVE))
    levels.put_at("Fox", 30)
    levels.put_at("Wren", 30)
    api.post(f"{levels.path}role-sync/")
    discord.settle()
    save(api, levels.server, graph(("level_reached", {"level": 50}), GIVE))
    advance_role_syncs()
    assert api.get(f"{levels.path}role-sync/").json()["sync"]["state"] == "stopped"
    assert len(levels.queued("add_role")) == 1


BY_CHANCE = graph(AT_5, ("chance", {"percent": 50}), GIVE)
ALSO_BY_WORDLE = graph(AT_5, GIVE, ("wordle_solved", {}), links=["c1 next c2", "c3 next c2"])
IN_A_RANGE = graph(("level_up", {}), ("level_range", {"min_level": 7, "max_level": 8}), GIVE)
BY_COMPARING = graph(("level_up", {"every": 5}), ("compare", {"value": "level", "test": ">", "to": "11.5"}), GIVE)
TAKEN_LATER = graph(AT_5, GIVE, ("wait", {"duration": "1 day"}), ("remove_role", {"role": "Veteran"}))


@pytest.mark.parametrize(
    ("rewards", "level", "held", "expected"),
    [
        pytest.param(VETERAN, 30, False, [], id="a booster's role is not given to others"),
        pytest.param(VETERAN, 30, True, [], id="nor taken from someone who has stopped boosting"),
        pytest.param(VETERAN, 24, True, [False], id="but it is below its level"),
        pytest.param(BY_CHANCE, 9, False, [], id="no die is thrown again"),
        pytest.param(BY_CHANCE, 4, True, [False], id="luck does not outlast the level"),
        pytest.param(ALSO_BY_WORDLE, 0, True, [], id="a role that can be won another way stays"),
        pytest.param(ALSO_BY_WORDLE, 5, False, [True], id="and is still given for the level"),
        pytest.param(graph(AT_5, ("give_role", {"role": "Veteran", "duration": "1h"})), 9, False, [], id="timed"),
        pytest.param(TAKEN_LATER, 9, False, [], id="a role that is taken back after a wait is not given again"),
        pytest.param(IN_A_RANGE, 6, True, [False], id="below a range"),
        pytest.param(IN_A_RANGE, 20, False, [True], id="past a range"),
        pytest.param(BY_COMPARING, 14, True, [False], id="before the first fifth level that passes"),
        pytest.param(BY_COMPARING, 15, False, [True], id="at it"),
    ],
)
def test_a_role_changes_only_where_the_graph_leaves_no_doubt(levels, api, rewards, level, held, expected):
    save(api, levels.server, rewards)
    member = Member(1, role_ids=(int(levels.role("Veteran")),) * held)
    assert [
        change.give for change in reward_roles_of(levels.server).changes_for(member, level, fallen_from=100)
    ] == expected


def test_members_at_one_level_are_told_apart_by_the_graphs_conditions(levels, api):
    save(api, levels.server, VETERAN)
    for person in ("Wren", "Fox", "Moth"):
        levels.put_at(person, 25)
    assert [each["name"] for each in api.get(f"{levels.path}role-sync/preview/").json()["examples"]] == ["Fox"]


def test_adding_a_reward_is_checked_like_any_edit_of_the_graph(levels, api, editor):
    path = f"{levels.path}roles/"
    assert "above the bot's role" in api.post(path, {"level": 5, "role": levels.role("Admin")}).json()["detail"]
    assert Client(editor).post(path, {"level": 5, "role": levels.role("Veteran")}).status_code == 400
    added = api.post(path, {"level": 5, "role": levels.role("Veteran")}).json()
    assert [(each["name"], each["level"]) for each in added] == [("@Veteran", 5)]


def test_the_table_has_a_row_for_each_card_that_gives_or_takes_a_role(levels, api):
    path = f"{levels.path}roles/"
    api.post(path, {"level": 5, "role": levels.role("Veteran")})
    api.post(path, {"level": 9, "role": levels.role("Veteran"), "replaces": levels.role("Newcomer")})
    found = api.get(path, {"every_card": True}).json()
    assert [(each["level"], each["action"], each["name"], "Another card" in each["note"]) for each in found] == [
        (5, "give", "@Veteran", True),
        (9, "give", "@Veteran", True),
        (9, "take", "@Newcomer", False),
    ]
