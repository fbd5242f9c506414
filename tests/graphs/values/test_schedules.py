import itertools
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from graphs.models import GraphRun, Schedule
from graphs.runtime import jobs, timers
from graphs.runtime.schedules import follow_timezone_changes
from tests.support.cards import post, reply, wait
from tests.support.graphs import at_once, graph, save, sent
from tomori.installation.held import hold_pending_work
from tomori.servers.models import Server

NUMBERS = itertools.count()
NEW_YEAR = datetime(2031, 1, 1, tzinfo=UTC)


def schedule(cron, **more):
    return "schedule", {"cron": cron, **more}


@pytest.fixture
def set_clock(monkeypatch):
    return lambda moment: monkeypatch.setattr(timezone, "now", lambda: moment)


@pytest.fixture
def start(api, server, set_clock, owner):
    def start(*cards, at=NEW_YEAR, zone="UTC"):
        # A version is cached by its id and time, and ids repeat between tests.
        set_clock(at + timedelta(microseconds=next(NUMBERS)))
        api.force_login(owner)
        Server.objects.filter(pk=server.pk).update(timezone=zone)
        return save(api, server, graph(*cards))

    return start


def fired():
    return [f"{at:%d %H:%M}" for at in GraphRun.objects.order_by("pk").values_list("at", flat=True)]


@pytest.mark.parametrize(
    ("cron", "day", "expected"),
    [
        # Paris goes from UTC+1 to UTC+2 on 30 March 2031 at 02:00, and back on 26 October at 03:00.
        ("0 9 * * *", (3, 29), ["29 08:00", "30 07:00", "31 07:00"]),
        ("30 2 * * *", (3, 29), ["29 01:30", "30 01:00", "31 00:30"]),
        ("30 2 * * *", (10, 25), ["25 00:30", "26 00:30", "27 01:30"]),
    ],
)
def test_a_daily_schedule_fires_once_a_day_across_daylight_saving(start, later, cron, day, expected):
    start(schedule(cron), post("Now"), at=datetime(2031, *day, tzinfo=UTC), zone="Europe/Paris")
    for _ in range(3 * 48 - 1):
        later(minutes=30)
    assert fired() == expected


def test_several_workers_fire_it_once(transactional_db, start, set_clock):
    start(schedule("0 9 * * *"), post("Now"))
    set_clock(NEW_YEAR + timedelta(hours=9))
    at_once(lambda _number: jobs.run_timers())
    assert (sent(), timers.servers_with_due_timers()) == (["Now"], set())


def test_after_downtime_only_the_last_time_is_caught_up(start, later):
    start(schedule("0 9 * * *"), post("{today.day_and_month}"))
    later(days=5, hours=3)
    assert sent() == ["January 5"]
    later(hours=6)
    assert sent()[1:] == ["January 6"]


def test_a_restore_skips_the_times_that_have_passed(start, set_clock, later):
    start(schedule("0 9 * * *"), post("Now"))
    set_clock(NEW_YEAR + timedelta(days=2))
    hold_pending_work()
    later(hours=8)
    assert sent() == []
    later(hours=1)
    assert sent() == ["Now"]


def test_a_schedule_follows_the_servers_zone_unless_it_has_its_own(api, server, start):
    start(schedule("0 9 * * *"), post("Here"))
    cards = [schedule("0 9 * * *"), post("Here"), schedule("0 9 * * *", timezone="America/Sao_Paulo"), post("There")]
    save(api, server, graph(*cards, links=["c1 next c2", "c3 next c4"]))
    Server.objects.filter(pk=server.pk).update(timezone="Europe/Paris")
    follow_timezone_changes()
    assert sorted(each.due_at.astimezone(UTC).hour for each in Schedule.objects.all()) == [8, 12]


def test_saving_again_neither_repeats_nor_loses_a_time(api, server, start, set_clock, later):
    document = start(schedule("0 9 * * *"), post("Now"))
    set_clock(NEW_YEAR + timedelta(hours=9))
    for text in ("Changed", "Again"):
        document["cards"][1]["fields"]["text"] = text
        save(api, server, document)
        later(seconds=1)
    save(api, server, graph())
    later(days=2)
    assert sent() == ["Changed"]


def test_a_schedule_can_wait(start, later):
    start(schedule("0 9 1 1 *"), wait("2h"), post("Later"))
    later(hours=12)
    assert sent() == ["Later"]


def test_the_schedule_of_a_command_that_is_off_does_nothing(commands, later):
    cards = [reply(), schedule("0 * * * *"), post("Now")]
    command = commands.add_graph("hourly", *cards, links=["c1 next c2", "c3 next c4"])
    later(hours=1)
    commands.change(command, enabled=False)
    later(hours=1)
    assert sent() == ["Now"]
