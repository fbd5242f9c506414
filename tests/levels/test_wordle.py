from datetime import UTC, datetime

import pytest
from django.utils import timezone

from graphs.levels.wordle.parser import Share, puzzle_at, read_shares
from graphs.levels.wordle.paying import WORDLE_APP_ID
from tests.support.graphs import graph, save
from tomori.sandbox import messages

GRID = "⬛🟨⬛⬛⬛\n🟩🟨⬛⬛🟨\n🟩🟩🟩🟩🟩"
APP = {"id": str(WORDLE_APP_ID), "username": "Wordle", "bot": True}
DAY = 24 * 3600


def share(days_ahead=0, score=3):
    return f"Wordle {puzzle_at(timezone.now()) + days_ahead:,} {score}/6"


def recap(*lines, streak=14):
    return "\n".join([f"**Your group is on a {streak} day streak!** 🔥 Here are yesterday's results:", *lines])


@pytest.fixture
def wordle(levels, api):
    """Three guesses or fewer pay 200 XP, with levels off so that chatting pays nothing."""
    levels.configure(enabled=False)
    congratulate = ("send_message", {"channel": "general", "text": "{name}: {guesses}"})
    save(api, levels.server, graph(("wordle_solved", {"max_guesses": 3}), ("grant_xp", {"amount": 200}), congratulate))
    return levels


def from_app(levels, text, **extra):
    return levels.message("Otter", text, "wordle", author=APP, member=None, **extra)


def apps_share(levels, person, text):
    container = {"type": 17, "components": [{"type": 10, "content": text}]}
    by = {"user": levels.guild["members"][levels.id(person)]["user"]}
    return from_app(levels, "", type=20, webhook_id=APP["id"], components=[container], interaction_metadata=by)


def test_puzzles_are_numbered_by_day():
    assert puzzle_at(datetime(2024, 3, 15, tzinfo=UTC)) == 1000


@pytest.mark.parametrize(
    "number", ["1234", "1,234", "1.234", "1 234", "1\u202f234", "1\u00a0234", "1'234", "1’234", "١٬٢٣٤", "#1234"]
)
def test_every_separator_gives_the_same_puzzle(number):
    assert read_shares(f"Wordle {number} 3/6\n\n{GRID}") == [Share(1234, 3)]


@pytest.mark.parametrize(
    "text",
    [
        "Wordle 1,234 3/6",
        f"Wordle 1,234 3/6*\n\n{GRID}",
        f"Wordle 1,234 🎉 3/6\n\n{GRID}",
        f"phew!\n  Wordle 1,234 3/6\r\n\r\n  {GRID}\r\nclose one".replace("\n🟩", "\r\n  🟩"),
        f"Wordle 1,234 3/6\n\n{GRID}".replace("⬛", "⬜\ufe0f"),
        f"Wordle 1,234 3/6\n\n{GRID}".replace("🟩", "🟧").replace("🟨", "🟦"),
        f"||**wordle 1,234 3/6**\n{GRID}||",
        f"Wordle 1,234 3/6 {GRID}".replace("\n", " "),
        f"Wordle 1,234 3/6\n\n{GRID}\n\nWorldle #900 2/6\n🟩🟩🟨⬛⬛\n🟩🟩🟩🟩🟩",
        "Wordle 1,234 3/6\nand Connections:\n🟩🟩🟩🟩\n🟨🟨🟨🟨",
    ],
)
def test_a_share_is_read_however_it_was_pasted(text):
    assert read_shares(text) == [Share(1234, 3)]


@pytest.mark.parametrize(
    "text",
    [
        "Wordle 1,234 0/6",
        "Wordle 1,234 7/6",
        "Wordle 1,234 13/6",
        "Wordle 1,234 3/60",
        "Worldle 1,234 3/6",
        "Woordle 1,234 3/6",
        "Swordle 1,234 3/6",
        f"Wordle 1,234 2/6\n\n{GRID}",
        f"Wordle 1,234 X/6\n\n{GRID}",
        f"Wordle 1,234 3/6\n\n{GRID[:-1]}🟨",
        "Wordle 1,234 2/6\n\n🟩🟩🟩🟩🟩\n🟩🟩🟩🟩🟩",
    ],
)
def test_other_games_and_grids_that_belie_the_score_are_no_shares(text):
    assert read_shares(text) == []


def test_a_share_and_the_apps_recap_pay_through_the_gateway_though_bots_earn_nothing(wordle, discord):
    wordle.configure(enabled=True)
    discord.say("Wren", f"{share()}\n\n{GRID}", "wordle")
    discord.say("Moth", share(score=4), "wordle")
    with discord.world.lock:
        channel = discord.world.channel(wordle.channel("wordle"))
        messages.publish(discord.world, channel, APP, {"content": recap(f"👑 2/6: <@{wordle.id('Fox')}>")})
    discord.settle()
    assert [each["content"] for each in discord.bot_messages()] == ["Wren: 3", "Fox: 2"]
    assert sorted(wordle.everyone().values()) == [10, 200, 210]


@pytest.mark.parametrize(("days_ahead", "xp"), [(-2, 0), (-1, 200), (0, 200), (1, 200), (2, 0)])
def test_only_current_puzzles_pay(wordle, days_ahead, xp):
    wordle.hear(wordle.message("Wren", share(days_ahead)), apps_share(wordle, "Fox", share(days_ahead)))
    assert (wordle.xp("Wren"), wordle.xp("Fox")) == (xp, xp)


def test_a_puzzle_pays_once_across_all_three_forms(wordle):
    wordle.hear(apps_share(wordle, "Wren", share(-1)))
    wordle.hear(wordle.message("Wren", share(-1)), wordle.message("Wren", share(-1, score=1)))
    wordle.hear(from_app(wordle, recap(f"👑 3/6: <@{wordle.id('Wren')}>")))
    assert (wordle.xp("Wren"), wordle.posted()) == (200, ["Wren: 3"])


@pytest.mark.parametrize("first", ["X", 5])
def test_a_score_cannot_be_improved_afterwards(wordle, first):
    wordle.hear(wordle.message("Wren", share(score=first)), wordle.message("Wren", share(score=2)))
    assert wordle.everyone() == {}


def test_a_recap_pays_mentions_and_names_that_fit_exactly_one_member(wordle, caplog):
    members = wordle.server.members
    members.filter(name="Moth").update(name="Some_Name Here")
    members.filter(name__in=["Heron", "Otter"]).update(name="Twin")
    lines = [f"👑 2/6: <@{wordle.id('Wren')}> @Some\\_Name Here @Twin", "3/6: @Nobody @Tomori", "X/6: @Fox"]
    wordle.hear(from_app(wordle, recap(*lines)))
    assert wordle.everyone() == {int(wordle.id("Wren")): 200, int(wordle.id("Moth")): 200}
    assert "'Twin', who was not paid: several members have that name" in caplog.text
    assert "'Nobody', who was not paid: no member has that name" in caplog.text


def test_a_recap_or_share_from_anyone_but_the_app_pays_nothing(wordle):
    text, lookalike = recap(f"👑 1/6: <@{wordle.id('Wren')}>"), {**APP, "id": "600000000000000001"}
    wordle.hear(
        wordle.message("Wren", text),
        wordle.message("Wren", text, author=lookalike),
        wordle.message("Wren", share(), author=lookalike, webhook_id=lookalike["id"]),
        from_app(wordle, "Nobody got yesterday's Wordle... but today is a new day @Wren 🌞"),
        from_app(wordle, "Wren is playing"),
    )
    assert wordle.everyone() == {}


def test_recaps_are_counted_by_their_streak_when_their_hour_drifts(wordle):
    def post(streak, days_later):
        wordle.hear(from_app(wordle, recap("3/6: @Wren", streak=streak), after=days_later * DAY))
        return wordle.xp("Wren") // 200

    assert [post(14, 0), post(14, 0), post(15, 0), post(16, 2), post(1, 4), post(1, 6)] == [1, 1, 2, 3, 4, 5]


def test_nothing_is_stored_where_no_card_asks_for_it(levels):
    levels.hear(levels.message("Wren", share()))
    assert not levels.server.wordle_results.exists()


@pytest.mark.parametrize(
    ("names", "line", "paid"),
    [
        (["Tea @ Five", "Tea"], "@Tea @ Five @Fox", ["Tea @ Five", "Fox"]),
        (["Tea @Five", "Tea"], "@Fox @Tea @Five", ["Tea @Five", "Fox"]),
        (["@home", "a@b"], "@@home @a@b", ["@home", "a@b"]),
        (["Tea @ Five", "Tea"], "@Tea \\@ Five", ["Tea @ Five"]),
        (["Cake", "Tea"], "@Tea @ Five", []),
        (["Tea @Fox", "Tea"], "@Tea @Fox", []),
    ],
)
def test_a_name_with_an_at_sign_is_paid_unless_it_could_be_two_players(wordle, names, line, paid):
    members = wordle.server.members
    for old, new in zip(["Moth", "Heron"], names, strict=True):
        members.filter(name=old).update(name=new)
    wordle.hear(from_app(wordle, recap(f"👑 3/6: {line}")))
    assert sorted(members.filter(account_id__in=wordle.everyone()).values_list("name", flat=True)) == sorted(paid)
