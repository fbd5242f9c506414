"""One server cannot silence another."""

import threading
from functools import partial
from itertools import groupby

import pytest
from django.db import connection, transaction

from graphs.document.curves import MEE6
from graphs.engine import runner
from graphs.language.events import Event
from graphs.models import Backlog, GraphRun, RunEffect
from graphs.runtime import jobs, live
from tests.support.graphs import graph, save, work_through_backlogs
from tests.support.people import mirror
from tests.support.waiting import until
from tomori.accounts.export_and_erasure import erase_account
from tomori.discord.inbox import Inbox
from tomori.sandbox.sample import add_sample_server
from tomori.servers.claims import release_server

COUNTING = graph(("level_up", {}), ("send_message", {"channel": "levels", "text": "{level}"}))


@pytest.fixture
def jump(levels):
    def jump(level, person="Wren"):
        assert (
            levels.api.put(
                f"{levels.path}members/{levels.id(person)}/", {"xp": MEE6.xp_for(level), "fire_rewards": True}
            ).status_code
            == 200
        )

    return jump


def test_a_long_jump_takes_one_turn_at_once_and_fires_every_level_once_and_in_order(api, server, levels, jump):
    save(api, server, COUNTING)
    jump(120)
    jump(130)
    assert len(levels.posted()) == live.ACTIONS_A_TURN
    assert "waiting their turn" in api.get(f"/servers/{server.pk}/runs/").text
    work_through_backlogs()
    assert levels.posted() == [str(level) for level in range(1, 131)]


def test_another_member_is_rewarded_at_once_meanwhile(api, server, levels, jump):
    save(api, server, COUNTING)
    jump(120)
    jump(1, "Fox")
    assert GraphRun.objects.filter(member_name="Fox").exists()


def test_rewards_that_feed_themselves_stop_at_the_limit_with_a_line_in_the_log(api, server, levels):
    save(api, server, graph(("level_up", {}), ("grant_xp", {"amount": 10_000})))
    levels.configure(curve_coefficients=["0", "1000"], xp_min=1000, xp_max=1000)
    levels.hear(levels.message("Wren"))
    assert RunEffect.objects.count() == live.ACTIONS_A_TURN
    # The same rule, sooner.
    assert Backlog.objects.get().actions_left == runner.MAX_ACTIONS_AN_EVENT - live.ACTIONS_A_TURN
    Backlog.objects.update(actions_left=70)
    work_through_backlogs()
    assert RunEffect.objects.count() == live.ACTIONS_A_TURN + 70
    assert "one event 2,000" in api.get(f"/servers/{server.pk}/runs/", {"failed": "on"}).text


def test_one_run_stops_at_its_limit_and_test_says_so(api, server, saved, levels, happen):
    document = save(api, server, graph(("level_up", {}), *[("send_dm", {"text": "Hi"})] * 151))
    happen("level_up", level=1)
    assert len(levels.queued("send_dm")) == 150
    assert "One run may have 150 actions" in api.get(f"/servers/{server.pk}/runs/").text
    tried = api.post(f"graphs/{saved.pk}/test/", {"graph": document}).json()
    assert (tried["fails"], len(tried["outcome"]), "stops here" in tried["outcome"][-1]) == (True, 151, True)


def test_a_burst_of_messages_is_not_one_event(api, server, happen, member):
    save(api, server, COUNTING)
    events = [(f"message:{n}", Event("level_up", member("Wren"), {"level": 1})) for n in range(60)]
    live.fire(server, events)
    assert {row.actions_left for row in Backlog.objects.all()} == {runner.MAX_ACTIONS_AN_EVENT}
    work_through_backlogs()
    assert GraphRun.objects.count() == 60


def test_servers_take_turns_with_their_backlogs(api, server, world, team, jump):
    other = mirror(world, add_sample_server(world, "Next Door"), team)
    for each in (server, other):
        save(api, each, COUNTING)
        api.put(
            f"servers/{each.pk}/levels/members/{each.members.get(name='Wren').account_id}/",
            {"xp": MEE6.xp_for(160), "fire_rewards": True},
        )
    work_through_backlogs()
    order = list(GraphRun.objects.order_by("pk").values_list("server", flat=True))
    assert (len(order), max(len(list(runs)) for _server, runs in groupby(order)) <= 2 * live.ACTIONS_A_TURN) == (
        320,
        True,
    )


def test_a_neighbours_wait_does_not_queue_behind_a_crowd(api, server, world, team, happen, later):
    other = mirror(world, add_sample_server(world, "Next Door"), team)
    for each in (server, other):
        save(api, each, graph(("level_up", {}), ("wait", {"duration": "1m"}), ("send_dm", {"text": "Hi"})))
        api.put(
            f"servers/{each.pk}/levels/members/{each.members.get(name='Wren').account_id}/",
            {"xp": MEE6.xp_for(10), "fire_rewards": True},
        )
    later(minutes=2)
    sent = RunEffect.objects.filter(kind="send_dm").order_by("pk").values_list("run__server", flat=True)
    assert set(sent[:2]) == {server.pk, other.pk}


@pytest.mark.parametrize("end", ["erase", "release"])
def test_a_backlog_ends_when_its_member_erases_or_its_server_is_released(api, server, levels, jump, end):
    save(api, server, COUNTING)
    jump(120)
    erase_account(int(levels.id("Wren"))) if end == "erase" else release_server(server)
    jobs.work_through_backlogs()
    assert (Backlog.objects.count(), GraphRun.objects.count()) == (0, 0 if end == "erase" else live.ACTIONS_A_TURN)


def test_a_neighbours_message_does_not_queue_behind_a_raid():
    inbox = Inbox(sandbox=False)
    for number in range(500):
        inbox.put("GUILD_MEMBER_ADD", {"guild_id": "1", "number": number})
    inbox.put("MESSAGE_CREATE", {"guild_id": "2"})
    assert [name for name, _payload, _at in inbox.next_round()] == ["GUILD_MEMBER_ADD", "MESSAGE_CREATE"]
    assert [inbox.next_round()[0][1]["number"] for _ in range(499)] == list(range(1, 500))


def test_a_thread_that_writes_without_a_pause_lets_another_write(transactional_db, server):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL has no single write lock")
    done, turns = threading.Event(), []

    def hog():
        while not done.is_set() and len(turns) < 200:
            with transaction.atomic():
                turns.append(None)
                done.wait(0.05)
        connection.close()

    (thread := threading.Thread(target=hog)).start()
    until(lambda: turns)
    waited = []
    for _ in range(5):
        until(partial(lambda start: len(turns) > start, len(turns)))
        before = len(turns)
        with transaction.atomic():
            waited.append(len(turns) - before)
    done.set()
    thread.join()
    assert sorted(waited)[2] <= 2
