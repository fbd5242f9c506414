import importlib
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from graphs.levels.xp import add_xp, set_xp
from tests.support.levels import polaris
from tests.support.people import Client
from tomori.accounts.export_and_erasure import erase_account
from tomori.accounts.models import HostAccount, Privacy
from tomori.discord.events import Member

GONE = [{"id": str(10**17 + number), "xp": 100 + number} for number in range(1, 12)]


def lines_of(message):
    return message["embeds"][0]["description"].splitlines()


def board(levels, name):
    listed = levels.api.get(f"{levels.path}leaderboard/?board={name}").json()["standings"]
    return [(each["rank"], each["name"], each["period_xp"]) for each in listed]


@pytest.fixture
def set_clock(monkeypatch):
    return lambda *moment: monkeypatch.setattr(timezone, "now", lambda: datetime(*moment, tzinfo=UTC))


def test_the_buttons_turn_the_askers_board_and_give_others_their_own(levels, discord):
    with discord.world.lock:
        discord.world.change_member(levels.guild["id"], levels.id("Wren"), nick="@everyone **hi**")
    assert discord.command("Fox", "leaderboard")["content"] == "Nobody has XP yet. Chat to earn some."
    levels.bring([{"id": levels.id("Wren"), "xp": 500}, {"id": levels.id("Moth"), "xp": 300}, *GONE])
    discord.leave("Moth")
    discord.say("Fox")
    discord.settle()
    message = discord.command("Fox", "leaderboard")
    assert lines_of(message)[:3] == [
        r"**#1** \@everyone \*\*hi\*\* · Level 3 · 500 XP",
        "**#2** Moth · Level 2 · 300 XP",
        "**#3** *Former member* · Level 1 · 111 XP",
    ]
    assert (message["mentions"], message["mention_everyone"]) == ([], False)

    discord.press("Fox", message, "Me")
    assert lines_of(discord.current(message))[-1] == "**#14** Fox · Level 0 · 10 XP ◀"
    discord.press("Fox", message, "Previous")
    assert lines_of(discord.current(message))[0].startswith("**#1**")
    theirs = discord.press("Otter", message, "Next").message
    assert (theirs["flags"], lines_of(theirs)[0][:7], lines_of(discord.current(message))[0][:6]) == (
        64,
        "**#11**",
        "**#1**",
    )
    assert discord.press("Otter", message, "Me").message["content"].startswith("You are not on this board yet")
    discord.press("Fox", message, "This week")
    assert lines_of(discord.current(message)) == ["**#1** Fox · Level 0 · 10 XP ◀"]
    discord.press("Fox", message, "Me")
    assert discord.current(message)["embeds"][0]["title"] == "Leaderboard · This week"
    assert discord.command("Fox", "leaderboard", page=2, period="month")["content"] == "The leaderboard has no page 2."


def test_a_rank_is_the_members_place_on_the_leaderboard_ties_included(levels, api, django_assert_max_num_queries):
    levels.bring([{"id": str(10**17 + number), "xp": 1 + number % 4} for number in range(1, 31)])
    with django_assert_max_num_queries(7):
        first = api.get(f"{levels.path}leaderboard/").json()
    second = api.get(f"{levels.path}leaderboard/?page=2").json()
    listed = first["standings"] + second["standings"]
    assert (first["has_more"], second["has_more"], len(listed)) == (True, False, 30)
    assert [api.get(f"{levels.path}members/{each['id']}/").json() for each in listed] == listed


def test_weeks_and_months_follow_the_servers_time_zone_and_count_only_what_was_earned(levels, server, set_clock):
    server.timezone = "Asia/Tokyo"
    server.save()
    levels.put_at("Moth", 5)
    # Sunday 28 June, a minute before midnight in Tokyo.
    set_clock(2026, 6, 28, 14, 59)
    levels.hear(levels.message("Wren"), levels.message("Wren"), levels.message("Fox"))
    assert board(levels, "week") == board(levels, "month") == [(1, "Wren", 20), (2, "Fox", 10)]
    set_clock(2026, 6, 28, 15, 0)
    assert board(levels, "week") == []
    add_xp(server, "reward", Member(int(levels.id("Fox"))), 30)
    assert (board(levels, "week"), board(levels, "month")) == ([(1, "Fox", 30)], [(1, "Fox", 40), (2, "Wren", 20)])
    set_xp(server, int(levels.id("Fox")), 0)
    assert (board(levels, "week"), board(levels, "month")) == ([], [(1, "Wren", 20)])
    set_clock(2026, 6, 30, 15, 0)
    levels.hear(levels.message("Wren"))
    assert (board(levels, "month"), board(levels, "all")) == ([(1, "Wren", 10)], [(1, "Moth", 1150), (2, "Wren", 30)])


def test_an_upgrade_fills_this_week_and_month_from_the_days_so_far(levels, server, set_clock):
    set_clock(2026, 6, 17, 12)
    levels.put_at("Wren", 5)
    for days_ago in (0, 2, 3, 17):
        day = timezone.now().date() - timedelta(days=days_ago)
        server.daily_xp.create(day=day, account_id=levels.id("Wren"), xp=10, level_ups=0)
    migration = importlib.import_module("graphs.levels.migrations.0009_fill_weeks_and_months")
    migration.fill_from_daily_xp(apps, SimpleNamespace(connection=connection))
    assert (board(levels, "week"), board(levels, "month")) == ([(1, "Wren", 20)], [(1, "Wren", 30)])


def test_polariss_hidden_members_have_no_rank_until_they_chat_or_the_import_is_undone(levels, api):
    for person in ("Fox", "Otter"):
        levels.put_at(person, 1)
    api.post(f"{levels.path}members/{levels.id('Otter')}/hidden/", {"hidden": True})
    file = polaris(levels)
    file["users"] |= {levels.id(person): {"xp": 9000, "hidden": True} for person in ("Fox", "Moth", "Otter")}
    path = levels.bring(file, rewards=False)
    assert board(levels, "all") == [(1, "Wren", 7000)]
    assert {name for _rank, name, _xp in board(levels, "hidden")} == {"Fox", "Moth", "Otter"}
    add_xp(levels.server, "reward", Member(int(levels.id("Fox"))), 1)
    levels.hear(levels.message("Moth"))
    assert board(levels, "all") == [(1, "Moth", 9010), (2, "Wren", 7000)]
    levels.finish(api.post(f"{path}undo/"))
    assert (board(levels, "all"), board(levels, "hidden")) == (
        [(1, "Fox", 101), (2, "Moth", 10)],
        [(None, "Otter", 100)],
    )


def test_the_public_page_is_off_by_default_and_lists_only_members_who_may_be_listed(levels, discord):
    def page(query=""):
        return Client(None).get(f"/leaderboard/{levels.server.pk}/{query}")

    people = ("Wren", "Fox", "Moth", "Otter")
    levels.bring([*({"id": levels.id(person), "xp": 5000} for person in people), *GONE])
    assert page().status_code == 404
    levels.configure(public_leaderboard=True)
    assert all(person in page().text for person in people)
    assert [each["label"] for each in discord.command("Fox", "leaderboard")["components"][0]["components"]][
        -1
    ] == "On the web"

    discord.command("Fox", "personal leaderboard", public="off")
    erase_account(fox := int(levels.id("Fox")))
    set_xp(levels.server, fox, 5000)
    HostAccount.objects.create(pk=levels.id("Moth"), privacy=Privacy.FULL)
    discord.leave("Otter")
    discord.settle()
    text = page().text
    assert ([person for person in people if person in text], levels.id("Wren") in text) == (["Wren"], False)
    assert [page(query).status_code for query in ("?period=week", "?page=0", "?page=x", "?period=day")] == [
        200,
        404,
        404,
        404,
    ]
    discord.command("Fox", "personal leaderboard", public="on")
    assert "Fox" in page().text
