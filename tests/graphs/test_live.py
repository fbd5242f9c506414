"""Real runs, up to the outbox."""

import pytest
from django.utils import timezone

from graphs.document.graph import read_graph
from graphs.document.values import Mention
from graphs.engine import runner
from graphs.language.events import Event
from graphs.models import GraphRun, SavedGraph, TimedRole, Waiting
from graphs.runtime import jobs, live, timers
from graphs.runtime.runlog import runs_in_words
from graphs.runtime.versions import save_graph
from tests.support.graphs import at_once, graph, save, sent, work_through_backlogs
from tomori.accounts.export_and_erasure import erase_account, export_account
from tomori.servers.models import Channel

BOOSTS = ("boost_started", {})
USED = ("command_used", {})


def dm(text):
    return "send_dm", {"text": text}


def wait(duration):
    return "wait", {"duration": duration}


def give(duration=None):
    return "give_role", {"role": "Veteran", "duration": duration}


@pytest.fixture
def command(server, owner):
    def command(*cards, links=None, **variables):
        saved = SavedGraph.objects.create(server=server, kind="command", name="try", variables=variables)
        save_graph(saved, read_graph(graph(*cards, links=links, kind="command")), based_on=0, by=owner)
        return saved

    return command


def test_a_wait_goes_on_in_the_version_that_began_it(api, server, happen, later):
    save(api, server, graph(BOOSTS, dm("now"), wait("2h"), dm("old")))
    happen("boost_started")
    save(api, server, graph(BOOSTS, dm("now"), wait("2h"), dm("new")))
    later(minutes=119)
    assert sent() == ["now"]
    later(minutes=2)
    later(minutes=2)
    assert sent() == ["now", "old"]


def test_after_a_wait_conditions_see_the_member_as_they_are_then(api, server, happen, later):
    save(api, server, graph(BOOSTS, wait("1d"), ("is_booster", {}), dm("still here")))
    happen("boost_started", "Fox")
    server.members.filter(name="Fox").update(boosting_since=None)
    later(days=2)
    assert (sent(), GraphRun.objects.get().path[-1]) == ([], ["c3", "no"])


def test_a_member_who_left_during_a_wait_gets_nothing_and_the_log_says_so(api, server, happen, later):
    save(api, server, graph(BOOSTS, wait("1d"), give()))
    happen("boost_started")
    server.members.filter(name="Wren").delete()
    later(days=2)
    assert sent() == []
    assert "had left the server" in runs_in_words(server, "wren")


def test_a_card_after_two_waits_runs_once(api, server, happen, later):
    links = ["c1 next c2", "c1 next c3", "c2 next c4", "c3 next c4"]
    save(api, server, graph(BOOSTS, wait("1m"), wait("2m"), dm("once"), links=links))
    happen("boost_started")
    later(hours=1)
    assert (sent(), Waiting.objects.count()) == (["once"], 0)


def test_several_schedulers_resume_a_wait_once(transactional_db, api, server, happen):
    save(api, server, graph(BOOSTS, wait("1s"), ("grant_xp", {"amount": 7})))
    happen("boost_started")
    Waiting.objects.update(due_at=timezone.now())
    at_once(lambda _number: timers.run_next_timer(server.pk))
    assert server.xp.get().xp == 7


def test_a_timed_role_ends_and_earning_it_again_extends_it(api, server, happen, later):
    save(api, server, graph(BOOSTS, give("2d")))
    happen("boost_started")
    server.members.filter(name="Wren").update(role_ids=[server.roles.get(name="Veteran").pk])
    later(days=1)
    happen("boost_started")
    later(hours=47)
    assert sent() == ["add_role", "add_role"]
    later(hours=2)
    later(hours=2)
    assert sent() == ["add_role", "add_role", "remove_role"]
    assert "loses @Veteran" in runs_in_words(server, "Wren")


def test_a_role_earned_again_as_it_ends_is_timed_again(api, server, happen, later):
    save(api, server, graph(BOOSTS, give("1h")))
    happen("boost_started")
    server.members.filter(name="Wren").update(role_ids=[server.roles.get(name="Veteran").pk])
    later(hours=1)
    happen("boost_started")
    later(hours=1)
    assert sent() == ["add_role", "remove_role", "add_role", "remove_role"]


def test_a_timer_never_takes_a_role_that_is_held_for_good(api, server, happen, later):
    save(api, server, graph(BOOSTS, give("1h"), ("member_joined", {}), give(), links=["c1 next c2", "c3 next c4"]))
    server.members.filter(name="Moth").update(role_ids=[server.roles.get(name="Veteran").pk])
    happen("boost_started", "Moth")
    happen("boost_started", "Wren")
    happen("member_joined", "Wren")
    later(days=1)
    assert sent() == ["add_role", "add_role"]


def test_a_jump_past_a_lasting_and_a_timed_grant_of_one_role_keeps_it(api, server, happen, later):
    cards = [("level_reached", {"level": 5}), give(), ("level_reached", {"level": 6}), give("1h")]
    save(api, server, graph(*cards, links=["c1 next c2", "c3 next c4"]))
    happen("level_up", level=5)
    happen("level_up", level=6)
    later(days=1)
    assert sent() == ["add_role"]


@pytest.mark.parametrize(("period", "expected"), [("1d", ["Wren", "Fox", "Wren"]), (None, ["Wren", "Fox"])])
def test_once_counts_each_member_and_survives_a_new_version(api, server, happen, later, period, expected):
    document = graph(BOOSTS, ("once", {"period": period}), dm("{name}"))
    save(api, server, document)
    happen("boost_started", "Wren")
    save(api, server, document)
    later(hours=23)
    happen("boost_started", "Wren")
    happen("boost_started", "Fox")
    later(hours=1)
    happen("boost_started", "Wren")
    assert sent() == expected


def test_a_daily_command_used_many_times_at_once_pays_once(transactional_db, server, command, member):
    cards = [USED, ("once", {"period": "1d"}), ("grant_xp", {"amount": 9}), ("reply", {"text": "paid"})]
    saved = command(*cards, ("reply", {"text": "no"}), links=["c1 next c2", "c2 yes c3", "c3 next c4", "c2 no c5"])
    wren = member("Wren")
    replies = at_once(
        lambda number: live.run_command(saved, f"use:{number}", wren, {}, channel_id=None).answers[0].text.content
    )
    assert (sorted(replies), server.xp.get().xp) == (["no"] * 5 + ["paid"], 9)


def test_one_event_heard_several_times_at_once_pays_and_announces_once(transactional_db, api, server, member):
    save(api, server, graph(BOOSTS, ("grant_xp", {"amount": 9}), dm("thanks")))
    event = Event("boost_started", member("Fox"))
    at_once(lambda _number: live.fire(server, [("same", event)]))
    assert (sent(), server.xp.get().xp) == (["thanks"], 9)


def test_chance_is_about_as_often_as_it_says(api, server, happen):
    save(api, server, graph(BOOSTS, ("chance", {"percent": 20}), dm("won")))
    for _ in range(150):
        happen("boost_started")
    assert 5 <= len(sent()) <= 65


def test_in_channel_covers_the_threads_of_a_category(api, server, happen):
    general, levels = server.channels.get(name="general"), server.channels.get(name="levels")
    category = Channel.objects.create(pk=70, server=server, name="Chat", type=4)
    thread = Channel.objects.create(pk=71, server=server, name="talk", type=11, parent_id=general.pk)
    server.channels.filter(pk=general.pk).update(parent_id=category.pk)
    save(api, server, graph(("level_up", {}), ("in_channel", {"channel": "70"}), dm("{level}")))
    for level, channel_id in enumerate([thread.pk, levels.pk, general.pk, None], 1):
        happen("level_up", level=level, channel_id=channel_id)
    assert sent() == ["1", "3"]


def test_xp_that_causes_level_ups_that_grant_xp_comes_to_an_end(api, server, happen):
    save(api, server, graph(("level_up", {}), ("grant_xp", {"amount": 10_000})))
    happen("level_up", level=1)
    work_through_backlogs()
    assert max(GraphRun.objects.values_list("depth", flat=True)) == runner.MAX_DEPTH
    assert "five times in a row" in runs_in_words(server, "Wren", limit=500)


def test_a_commands_options_fill_its_reply_and_ping_nobody(command, member, later):
    text = "{say} {who} {where}{left_out}"
    saved = command(USED, ("reply", {"text": text}), wait("1m"), dm(text), say="", who="", where="", left_out="")
    options = {"say": "@everyone <@1>", "who": member("Fox"), "where": Mention("<#5>")}
    reply = live.run_command(saved, "use", member("Wren"), options, channel_id=None).answers[0].text
    assert (reply.content, reply.ping) == (f"\\@everyone \\<\\@1\\> <@{member('Fox').id}> <#5>", ())
    assert live.run_command(saved, "use", member("Wren"), options, channel_id=None).answers == []
    later(minutes=1)
    assert sent() == [reply.content]


def test_xp_from_a_command_reaches_the_reward_graph(api, server, command, member):
    save(api, server, graph(("level_reached", {"level": 1}), give()))
    saved = command(USED, ("grant_xp", {"amount": 100}), ("reply", {"text": "ok"}))
    live.run_command(saved, "use", member("Wren"), {}, channel_id=None)
    assert sent() == ["add_role"]


def test_old_runs_are_pruned_unless_they_are_still_waiting(api, server, happen, later):
    cards = [BOOSTS, give("60d"), ("member_joined", {}), wait("60d"), dm("at last")]
    save(api, server, graph(*cards, links=["c1 next c2", "c3 next c4", "c4 next c5"]))
    happen("boost_started")
    happen("member_joined")
    later(days=31)
    happen("boost_started", "Fox")
    jobs.prune_runs()
    assert sorted(GraphRun.objects.values_list("member_name", "event")) == [
        ("Fox", "boost_started"),
        ("Wren", "member_joined"),
    ]
    later(days=30)
    assert sent()[-2:] == ["remove_role", "at last"]


def test_erasing_a_member_removes_their_runs_and_ends_their_timed_roles(transactional_db, api, server, happen, member):
    save(api, server, graph(BOOSTS, ("once", {}), give("1d"), wait("1d"), dm("later")))
    happen("boost_started")
    account_id, names = member("Wren").id, ["graph_runs", "graph_run_effects", "once_per_member_rewards", "timed_roles"]
    assert all(export_account(account_id)[name] for name in names)
    erase_account(account_id)
    assert not any(export_account(account_id)[name] for name in names)
    assert (sent()[-1], Waiting.objects.count(), TimedRole.objects.count()) == ("remove_role", 0, 0)
