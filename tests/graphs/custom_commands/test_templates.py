"""Each template, brought in as the editor does, and used in the sandbox."""

from datetime import UTC, datetime, timedelta

import pytest

from graphs.levels.xp import xp_of
from graphs.models import GraphRun
from tests.support.people import person_id
from tomori.servers.models import Server

# A Wednesday.
START = datetime(2031, 3, 12, 8, tzinfo=UTC)


@pytest.fixture(autouse=True)
def start(discord, move_clock):
    move_clock(START)


def test_a_daily_reward_with_a_streak(install, say, move_clock):
    install("Daily reward with a streak", "daily")
    assert say("Fox", "daily") == "Day 1 in a row! You now have 100 coins."
    move_clock(START + timedelta(hours=15))
    assert say("Fox", "daily") == "You have had today's coins. Come back tomorrow!"
    move_clock(START + timedelta(hours=17))
    assert say("Fox", "daily") == "Day 2 in a row! You now have 300 coins."
    assert say("Wren", "daily") == "Day 1 in a row! You now have 100 coins."
    move_clock(START + timedelta(days=3))
    assert say("Fox", "daily") == "Day 1 in a row! You now have 400 coins."


def test_a_shop(install, say, discord, stored, server, guild):
    install("Shop", "buy")
    assert say("Wren", "buy", item="VIP") == "You cannot afford VIP. You have 0 coins."
    stored("member.coins", "Wren", to=1250)
    assert say("Wren", "buy", item="VIP") == "You bought VIP, and have 750 coins left."
    assert discord.has_role("Wren", "Veteran")
    assert say("Wren", "buy", item="VIP") == "You have VIP already."
    assert say("Wren", "buy", item="XP") == "You bought XP, and have 550 coins left."
    assert xp_of(server, int(person_id(guild, "Wren"))) == 100


def test_reminders(install, say, move_clock, posted, discord, guild):
    install("Reminders", "remind")
    assert "needs a length of time" in say("Fox", "remind", after="soon", about="tea")
    assert say("Fox", "remind", after="1h 30m", about="@everyone *tea*") == "I will remind you in 90 minutes."
    move_clock(START + timedelta(minutes=89))
    before = len(posted("general"))
    move_clock(START + timedelta(minutes=90))
    fox = person_id(guild, "Fox")
    assert posted("general")[before:] == [rf"<@{fox}>, you asked to be reminded: \@everyone \*tea\*"]
    reminder = max(discord.bot_messages(), key=lambda each: int(each["id"]))
    assert ([each["id"] for each in reminder["mentions"]], reminder["mention_everyone"]) == ([fox], False)


def test_birthdays(install, say, move_clock, posted, discord, guild, server):
    Server.objects.filter(pk=server.pk).update(timezone="Pacific/Auckland")
    install("Birthdays", "birthday")
    assert say("Wren", "birthday", date="14 March 1995") == "Your birthday is on March 14."
    assert say("Fox", "birthday", date="March 15") == "Your birthday is on March 15."
    # 09:00 on the 14th in Auckland.
    morning = datetime(2031, 3, 13, 20, tzinfo=UTC)
    move_clock(morning - timedelta(minutes=1))
    assert posted() == []
    move_clock(morning)
    assert posted() == [f"Happy birthday, <@{person_id(guild, 'Wren')}>!"]
    assert discord.has_role("Wren", "Veteran")
    move_clock(morning + timedelta(days=1))
    assert posted()[1:] == [f"Happy birthday, <@{person_id(guild, 'Fox')}>!"]
    assert (discord.has_role("Wren", "Veteran"), discord.has_role("Fox", "Veteran")) == (False, True)


def test_a_question_of_the_day(install, say, move_clock, posted):
    install("Question of the day", "ask")
    assert say("Fox", "ask", question="Tea or coffee?") == "Your question is number 1 in the queue."
    assert say("Wren", "ask", question="Cats?") == "Your question is number 2 in the queue."
    for day in range(3):
        move_clock(START + timedelta(days=day, hours=4))
    assert posted() == ["**Question of the day:** Tea or coffee?", "**Question of the day:** Cats?"]
    assert GraphRun.objects.latest("pk").path == [["c4", "next"], ["c5", "no"]]


def test_a_member_of_the_week(install, say, move_clock, posted, discord, guild, server):
    install("Member of the week", "vote")
    third = server.members.filter(is_bot=False).exclude(name__in=["Fox", "Wren"]).first().name
    fox, wren = person_id(guild, "Fox"), person_id(guild, "Wren")
    refusal = "You have one vote a week, and it is for someone else."
    assert [say("Fox", "vote", nominee=each) for each in (fox, wren, wren)] == [
        refusal,
        f"You voted for <@{wren}>.",
        refusal,
    ]
    say(third, "vote", nominee=wren)
    say("Wren", "vote", nominee=fox)
    monday = datetime(2031, 3, 17, 9, tzinfo=UTC)
    move_clock(monday)
    assert posted() == [f"<@{wren}> is the member of the week! Votes: 2"]
    assert discord.has_role("Wren", "Veteran")
    assert say("Wren", "vote", nominee=fox) == f"You voted for <@{fox}>."
    move_clock(monday + timedelta(days=7))
    assert posted()[1:] == [f"<@{fox}> is the member of the week! Votes: 1"]
    assert (discord.has_role("Wren", "Veteran"), discord.has_role("Fox", "Veteran")) == (False, True)
