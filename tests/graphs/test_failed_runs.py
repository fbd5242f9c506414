"""Counts on cards, the badge, and reports in a channel."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from graphs.models import AlertChannel, CardCount, GraphRun, RunEffect
from graphs.runtime import jobs
from tests.support.cards import BOOSTS, give, matches, post, put, reply, wait
from tests.support.graphs import graph, save, sent
from tests.support.people import Client
from tests.support.tabs import Tab
from tomori.discord.models import OutboxItem

DIVIDES = graph(("level_up", {}), put("member.share", "10 / ({level} - 1)"), give())


@pytest.fixture
def counts(api, saved):
    def counts(graph_id=saved.pk):
        cards = api.get(f"graphs/{graph_id}/run-counts/").json()["cards"]
        return {each["card"]: (each["ran"], each["failed"]) for each in cards}

    return counts


@pytest.fixture
def log(server):
    return f"/servers/{server.pk}/runs/"


def badge(client, server):
    links = client.get(f"/servers/{server.pk}/chat/").context["server_links"]
    return next(link["failures"] for link in links if link["url"].endswith("/runs/"))


def refuse_all(**outcome):
    OutboxItem.objects.filter(settled_at=None).update(state="failed", settled_at=timezone.now(), **outcome)


def test_cards_count_their_runs_and_failures_also_those_that_discord_reports_later(api, server, happen, counts, later):
    save(api, server, DIVIDES)
    for level in (1, 2, 3):
        happen("level_up", level=level)
    assert counts() == {"c1": (3, 0), "c2": (3, 1), "c3": (2, 0)}
    refuse_all(error_code=50013)
    for job in (jobs.count_refused_deliveries, jobs.count_refused_deliveries, jobs.count_missed_refusals):
        job()
        assert counts()["c3"] == (2, 2)
    later(days=32)
    jobs.prune_runs()
    assert not CardCount.objects.exists()


def test_a_card_after_a_wait_is_counted_when_it_runs(api, server, happen, counts, later):
    save(api, server, graph(BOOSTS, wait("1h"), put("member.share", "1 / {xp}")))
    happen("boost_started")
    assert (counts(), badge(api, server)) == ({"c1": (1, 0), "c2": (1, 0)}, 0)
    later(hours=1)
    assert (counts(), badge(api, server)) == ({"c1": (1, 0), "c2": (1, 0), "c3": (1, 1)}, 1)


def test_of_a_refused_command_only_the_card_in_the_way_failed(commands, server, say, counts):
    command = commands.add_graph("join", give(), reply())
    server.roles.filter(name="Veteran").update(position=50)
    assert say("Wren", "join").startswith("Nothing was done")
    assert counts(command["graph"]) == {"c1": (1, 0), "c2": (1, 1), "c3": (1, 0)}


def test_an_upgrade_counts_the_runs_from_before_it(api, server, happen, counts):
    save(api, server, DIVIDES)
    for level in (1, 2):
        happen("level_up", level=level)
    before = counts()
    CardCount.objects.all().delete()
    GraphRun.objects.update(failed_at=None)
    RunEffect.objects.update(failed=False)
    import_module("graphs.migrations.0015_count_earlier_runs").count_earlier_runs(apps, None)
    assert (counts(), badge(api, server)) == (before, 1)


def test_the_badge_stays_for_each_person_until_they_have_been_shown_the_failures(api, server, happen, teammate, log):
    save(api, server, DIVIDES)
    happen("level_up", level=1)
    for _ in range(25):
        happen("level_up", level=2)
    assert "Show the new failures" in api.get(log).text
    assert badge(api, server) == 1
    shown = api.get(log, {"since": api.get(log).context["new_since"].isoformat()})
    assert (len(shown.context["entries"]), "New failure" in shown.text) == (1, True)
    assert (badge(api, server), badge(Client(teammate), server)) == (0, 1)
    happen("level_up", level=1)
    assert badge(api, server) == 1
    api.get(f"{log}{GraphRun.objects.latest('pk').pk}/")
    assert badge(api, server) == 0


def test_only_an_editor_chooses_a_channel_and_only_one_where_the_bot_can_write(server, owner, editor, teammate, log):
    levels, general = (server.channels.get(name=name).pk for name in ("levels", "general"))
    server.channels.filter(pk=general).update(overwrites={str(server.bot_id): {"allow": 0, "deny": 2048}})
    assert Client(teammate).submit(log, channel=levels).status_code == 403
    mine, stale = Tab(editor, log), Tab(owner, log)
    assert not mine.save(channel=12345)
    assert (mine.save(channel=general), "The bot cannot write in #general" in mine.text) == (False, True)
    assert mine.save(channel=levels)
    assert stale.save()
    assert AlertChannel.objects.get().channel_id == levels
    assert Tab(owner, log).save(channel="")
    assert not AlertChannel.objects.exists()


def test_failures_are_reported_together_and_at_most_once_in_ten_minutes(api, server, happen, later, log):
    save(api, server, DIVIDES)
    happen("level_up", level=1)
    api.submit(log, channel=server.channels.get(name="levels").pk)
    jobs.report_failures()
    assert sent() == []
    for _ in range(3):
        happen("level_up", level=1)
    jobs.report_failures()
    (report,) = sent()
    assert "3 runs failed" in report
    assert "**Level rewards** (3×) · Set" in report
    assert (report.count("divided by zero"), "Wren" in report) == (1, False)
    assert f"{log}{GraphRun.objects.latest('pk').pk}/>" in report
    assert OutboxItem.objects.get().payload["body"]["allowed_mentions"] == {"parse": []}

    refuse_all(error_code=50013)
    happen("level_up", level=1)
    jobs.report_failures()
    assert len(sent()) == 1
    assert "Failures are not reaching Discord. The bot may not write there" in api.get(log).text
    for _ in range(2):
        later(minutes=10)
        jobs.count_missed_refusals()
        jobs.report_failures()
        refuse_all(error_code=50013)
    assert ["1 run failed" in each for each in sent()] == [False, True]


def test_a_refused_delivery_reaches_the_channel_without_what_was_written(api, server, discord, posted, log):
    save(api, server, graph(matches("gg"), post("{text}", channel="general")))
    api.submit(log, channel=server.channels.get(name="levels").pk)
    refusal = {"message": "Invalid: gg, my secret", "code": 50035}
    discord.wiretap.refuse("POST", f"/channels/{discord.channel('general')}/messages", 400, refusal)
    discord.say("Wren", "gg, my secret")
    discord.settle()
    jobs.count_refused_deliveries()
    jobs.report_failures()
    (report,) = posted()
    assert ("error 50035" in report, "secret" in report, "Wren" in report) == (True, False, False)
    assert AlertChannel.objects.get().quiet_until > timezone.now() + timedelta(minutes=9)
