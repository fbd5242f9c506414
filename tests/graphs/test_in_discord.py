"""Graphs from the gateway to Discord's answer. Several of these are faults that other bots' users have reported."""

from graphs.models import GraphRun, Waiting
from tests.support.graphs import graph, save
from tests.support.people import person_id, role_id
from tests.support.waiting import until
from tomori.sandbox import people
from tomori.sandbox.world import user

GG = ("message_matches", {"text": "gg"})


def give(role, **more):
    return "give_role", {"role": role, **more}


def post(text, channel="levels", **more):
    return "send_message", {"channel": channel, "text": text, **more}


def run_log(api, server, **search):
    return api.get(f"/servers/{server.pk}/runs/", search).text


def test_a_jump_over_rewards_stacks_or_replaces_them_in_order(api, server, discord):
    cards = [GG, ("grant_xp", {"amount": 17_000}), ("level_reached", {"level": 5}), give("Newcomer")]
    cards += [give("Wordle Wizard"), ("level_reached", {"level": 10}), give("Regular")]
    cards += [("remove_role", {"role": "Newcomer"}), ("level_reached", {"level": 20}), give("Veteran")]
    links = [f"c{number} next c{number + 1}" for number in (1, 3, 4, 6, 7, 9)]
    save(api, server, graph(*cards, links=links))
    discord.say("Wren", "gg")
    discord.settle()
    roles = ["Newcomer", "Wordle Wizard", "Regular", "Veteran"]
    assert [role for role in roles if discord.has_role("Wren", role)] == ["Wordle Wizard", "Regular"]


def test_a_newcomer_gets_no_role_until_they_pass_screening_and_a_bot_never(api, server, discord):
    save(api, server, graph(("member_joined", {}), give("Newcomer"), post("Welcome, {name}")))
    world, guild_id = discord.world, discord.guild["id"]
    with world.lock:
        people.join(world, guild_id, user("901", "Lark"), pending=True)
        people.join(world, guild_id, user("902", "Robot", bot=True))
        people.join(world, guild_id, user("903", "Hare"))
    discord.settle()
    assert [discord.has_role(name, "Newcomer") for name in ("Lark", "Robot", "Hare")] == [False, False, True]
    with world.lock:
        world.change_member(guild_id, "901", pending=False)
    discord.settle()
    assert [each["content"] for each in discord.bot_messages("levels")] == ["Welcome, Hare", "Welcome, Lark"]


def test_a_boost_is_thanked_once_with_an_embed(api, server, discord):
    thanks = post("Thank you, {member}", style="embed", title="{member} boosts", color="#FF0000")
    save(api, server, graph(("boost_started", {}), thanks))
    wren = person_id(discord.guild, "Wren")
    with discord.world.lock:
        people.set_boosting(discord.world, discord.guild["id"], wren, boosting=True)
        discord.world.change_member(discord.guild["id"], wren, nick="Wrennie")
        discord.world.change_member(discord.guild["id"], person_id(discord.guild, "Fox"), nick="Foxy")
    discord.settle()
    ((embed,),) = [each["embeds"] for each in discord.bot_messages("levels")]
    assert (embed["title"], embed["description"], embed["color"]) == ("Wren boosts", f"Thank you, <@{wren}>", 0xFF0000)


def test_a_reply_never_sets_itself_off_and_a_nickname_never_pings(api, server, discord):
    save(api, server, graph(GG, ("reply", {"text": "gg {name}"})))
    with discord.world.lock:
        discord.world.change_member(discord.guild["id"], person_id(discord.guild, "Wren"), nick="@everyone")
    said = discord.say("Wren", "gg, my secret plan worked")
    discord.settle()
    discord.settle()
    (reply,) = discord.bot_messages()
    assert (reply["message_reference"]["message_id"], reply["mention_everyone"]) == (said["id"], False)
    assert "secret" not in str(GraphRun.objects.values().get())


def test_refusals_show_in_the_run_log_with_their_fix_and_the_other_actions_still_run(api, server, discord):
    cards = [GG, give("Veteran"), give("Regular"), post("Hi"), give("Newcomer")]
    save(api, server, graph(*cards))
    guild = discord.guild
    with discord.world.lock:
        guild["roles"][role_id(guild, "Veteran")]["position"] = 50
        deleted = guild["roles"].pop(role_id(guild, "Regular"))
        guild["members"][person_id(guild, "Moth")]["roles"].remove(deleted["id"])
        discord.world.emit("GUILD_ROLE_DELETE", {"guild_id": guild["id"], "role_id": deleted["id"]})
        locked = [{"id": guild["id"], "type": 0, "allow": "0", "deny": "2048"}]
        guild["channels"][discord.channel("levels")]["permission_overwrites"] = locked
    discord.say("Wren", "gg")
    discord.settle()
    assert discord.has_role("Wren", "Newcomer")
    page = run_log(api, server, member="wren", failed="on")
    fixes = ["drag its role above this one", "50013", "The role no longer exists", "10011", "may not write there"]
    assert [fix for fix in fixes if fix not in page] == []
    assert "@Regular was deleted in Discord" in page


def test_a_member_can_stop_reward_dms_and_still_gets_the_role(api, server, discord):
    save(api, server, graph(GG, ("send_dm", {"text": "Well played"}), give("Veteran")))
    assert discord.command("Wren", "personal dms", rewards="off")["flags"] & 64
    discord.say("Wren", "gg")
    discord.settle()
    assert (discord.bot_messages("dm", "Wren"), discord.has_role("Wren", "Veteran")) == ([], True)
    assert "turned off DMs" in run_log(api, server)
    discord.command("Wren", "personal dms", rewards="on")
    discord.say("Wren", "gg")
    discord.settle()
    assert len(discord.bot_messages("dm", "Wren")) == 1


def test_a_wait_and_a_timed_role_survive_a_restart(api, server, discord, bot, start_bot, later):
    save(api, server, graph(GG, give("Veteran", duration="1h"), ("wait", {"duration": "1h"}), post("Time is up")))
    discord.say("Wren", "gg")
    discord.settle()
    bot.stop()
    assert (discord.has_role("Wren", "Veteran"), Waiting.objects.count()) == (True, 1)
    start_bot()
    later(hours=1)
    until(lambda: discord.bot_messages("levels") and not discord.has_role("Wren", "Veteran"))
