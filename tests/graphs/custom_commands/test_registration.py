import time
from datetime import timedelta

from django.utils import timezone

from graphs.custom_commands.jobs import keep_commands_registered
from tests.support.commands import option
from tests.support.waiting import until
from tomori.discord.models import OutboxItem
from tomori.sandbox.commands import registered
from tomori.sandbox.world import BOT_ID
from tomori.servers.claims import give_server, release_server


def names_in(discord):
    discord.settle()
    return [command["name"] for command in registered(discord.world, discord.guild["id"])]


def registrations(discord):
    discord.settle()
    return len(discord.wiretap.sent("PUT", f"/guilds/{discord.guild['id']}/commands"))


def test_discord_lists_the_commands_that_are_on(commands, discord):
    first, second = commands.add("one"), commands.add("two")
    assert names_in(discord) == ["one", "two"]
    commands.change(first, name="uno")
    commands.change(second, enabled=False)
    assert names_in(discord) == ["uno"]
    commands.delete(first)
    assert names_in(discord) == []
    assert commands.registration() == {"state": "live", "detail": ""}


def test_discord_is_told_only_of_what_it_shows_and_not_again_after_a_restart(commands, discord, bot, start_bot):
    command = commands.add()
    assert registrations(discord) == 1
    commands.change(command, reply="Other", private=True, cooldown_seconds=5, mode="graph")
    commands.duplicate(command)
    bot.stop()
    start_bot()
    keep_commands_registered()
    assert registrations(discord) == 1
    commands.change(command, options=[option("a")])
    assert registrations(discord) == 2


def test_changes_made_while_the_bot_is_down_go_out_as_one(commands, start_bot, wiretap):
    commands.add("one")
    commands.add("two")
    assert commands.registration()["state"] == "sending"
    start_bot()
    until(lambda: commands.registration()["state"] == "live")
    [request] = wiretap.sent("PUT", "/guilds/")
    assert [command["name"] for command in request.body] == ["one", "two"]


def test_a_bot_that_was_removed_and_invited_again_registers_again(commands, discord, bot, start_bot):
    commands.add()
    discord.settle()
    bot.stop()
    discord.world.state["commands"].clear()
    discord.guild["members"][BOT_ID]["joined_at"] = (timezone.now() + timedelta(minutes=1)).isoformat()
    start_bot()
    assert names_in(discord) == ["hello"]


def test_a_refusal_is_shown_with_its_fix_and_tried_again_by_hand_or_in_an_hour(commands, discord, api):
    discord.wiretap.refuse("PUT", "/guilds/", 400, {"code": 30034, "message": "Max daily creates"}, times=2)
    commands.add()
    discord.settle()
    assert commands.registration()["state"] == "failed"
    assert "200 new commands a day" in commands.registration()["detail"]
    keep_commands_registered()
    assert registrations(discord) == 1
    api.post(f"{commands.path}registration/")
    assert registrations(discord) == 2
    OutboxItem.objects.update(settled_at=timezone.now() - timedelta(minutes=61))
    keep_commands_registered()
    assert names_in(discord) == ["hello"]


def test_a_released_server_loses_its_commands_until_it_is_claimed_again(commands, discord, server, team):
    commands.add()
    discord.settle()
    release_server(server)
    assert "No team has claimed" in discord.command("Fox", "hello")["content"]
    keep_commands_registered()
    assert names_in(discord) == []
    server.refresh_from_db()
    give_server(server, team)
    keep_commands_registered()
    assert names_in(discord) == ["hello"]


def test_the_daily_limit_is_shown_at_once_even_as_a_429_and_the_earlier_commands_stay(commands, discord):
    commands.add("first")
    discord.settle()
    body = {"code": 30034, "message": "Max number of daily creates", "retry_after": 40_000, "global": False}
    discord.wiretap.refuse("PUT", "/guilds/", 429, body, times=1)
    second = commands.add("second")
    assert (names_in(discord), commands.registration()["state"]) == (["first"], "failed")
    commands.delete(second)
    assert (names_in(discord), commands.registration()["state"]) == (["first"], "live")


def test_discord_counts_each_new_name_against_the_day(commands, discord):
    discord.world.command_creates[discord.guild["id"]] = [time.time()] * 199
    first = commands.add("first")
    discord.settle()
    commands.change(first, description="Changed")
    assert (names_in(discord), commands.registration()["state"]) == (["first"], "live")
    commands.change(first, name="renamed")
    assert names_in(discord) == ["first"]
    assert "200 new commands a day" in commands.registration()["detail"]


def test_a_field_that_discord_refuses_is_named(commands, discord):
    errors = {"0": {"name": {"_errors": [{"code": "STRING_TYPE_REGEX", "message": "Not a valid name."}]}}}
    discord.wiretap.refuse("PUT", "/guilds/", 400, {"code": 50035, "message": "Invalid Form Body", "errors": errors})
    commands.add()
    discord.settle()
    assert commands.registration()["detail"] == "Discord said: Invalid Form Body (0.name: Not a valid name.)"
