import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db.models import F

from graphs.custom_commands.jobs import forget_ended_cooldowns
from graphs.custom_commands.models import CustomCommand, LastUse
from graphs.models import GraphRun
from tests.support.commands import option
from tests.support.people import channel_id, person_id, role_id
from tests.support.waiting import until
from tomori.accounts.export_and_erasure import erase_account
from tomori.discord.worker import DATABASE_THREADS
from tomori.sandbox import messages

PRIVATE = 64


@pytest.fixture
def use(discord):
    def use(person, name="hello", **options):
        discord.settle()
        return discord.command(person, name, **options)

    return use


def seen(message):
    return message["content"], message["flags"] == PRIVATE


def test_every_type_of_option_fills_its_placeholder(commands, use, guild):
    kinds = {"t": "text", "i": "integer", "n": "number", "b": "boolean", "u": "user", "c": "channel", "r": "role"}
    reply = "|".join(f"{{{name}}}" for name in ["name", *kinds])
    commands.add(reply=reply, options=[option(name, kind) for name, kind in kinds.items()])
    wren, levels, regular = person_id(guild, "Wren"), channel_id(guild, "levels"), role_id(guild, "Regular")
    answer = use("Fox", t="tea", i=0, n=2.5, b=False, u=wren, c=levels, r=regular)
    assert seen(answer) == (f"Fox|tea|0|2.5|no|<@{wren}>|<#{levels}>|<@&{regular}>", False)
    assert use("Fox")["content"] == "Fox|||||||"


def test_discord_is_given_the_choices_and_limits_to_enforce(commands, use):
    options = [option("drink", choices=["tea"], required=True), option("cups", "integer", min_value=0, max_value=3)]
    commands.add(reply="{cups} {drink}", options=options)
    assert use("Fox", drink="tea", cups=3)["content"] == "3 tea"
    for refused in ({}, {"drink": "ale"}, {"drink": "tea", "cups": -1}, {"drink": "tea", "cups": 4}):
        with pytest.raises(Exception, match="Invalid Form Body"):
            use("Fox", **refused)


@pytest.mark.parametrize("mode", ["simple", "graph"])
def test_mentions_in_options_and_nicknames_never_ping(commands, use, discord, guild, mode):
    fox, wren, regular = person_id(guild, "Fox"), person_id(guild, "Wren"), role_id(guild, "Regular")
    options = [option("said"), option("who", "user"), option("team", "role")]
    commands.add(reply="{member} {name} {said} {who} {team}", options=options, mode=mode)
    with discord.world.lock:
        discord.world.change_member(guild["id"], fox, nick="@everyone")
    answer = use("Fox", said=f"@here <@&{regular}> <@{wren}> {{server}}", who=wren, team=regular)
    assert [user["id"] for user in answer["mentions"]] == [fox]
    assert (answer["mention_everyone"], answer["mention_roles"]) == (False, [])
    assert "{server}" in answer["content"]


def test_a_converted_command_answers_exactly_as_it_did(commands, use, guild):
    look = {"embed": True, "embed_title": "For {member}", "embed_color": "#00ff00", "private": True}
    command = commands.add(reply="{word} in {server}", options=[option("word")], **look)
    before = use("Fox", word="Tea")
    assert before["embeds"] == [{"title": "For Fox", "description": "Tea in Lantern Hall", "color": 0x00FF00}]
    assert commands.change(command, mode="graph").json()["graph"]
    after = use("Fox", word="Tea")
    assert (after["embeds"], after["flags"], GraphRun.objects.count()) == (before["embeds"], PRIVATE, 1)


def test_a_graph_branches_on_an_option_gives_a_role_and_sends_each_reply(commands, use, discord):
    commands.add_graph(
        "join",
        ("compare", {"value": "sure", "test": "=", "to": "yes"}),
        ("give_role", {"role": "Regular"}),
        ("reply", {"text": "Welcome."}),
        ("reply", {"text": "Read the rules."}),
        ("reply", {"text": "Another time."}),
        links=["c1 next c2", "c2 yes c3", "c3 next c4", "c4 next c5", "c2 no c6"],
        options=[option("sure", "boolean")],
    )
    use("Wren", "join", sure=False)
    use("Fox", "join", sure=True)
    until(lambda: discord.has_role("Fox", "Regular") and len(discord.bot_messages()) == 3)
    assert [each["content"] for each in discord.bot_messages()] == ["Another time.", "Welcome.", "Read the rules."]
    assert not discord.has_role("Wren", "Regular")


def test_a_reply_that_comes_out_empty_or_too_long_is_still_answered(commands, use, discord):
    commands.add(reply="{said}", options=[option("said")])
    assert use("Fox")["content"] == "Done."
    use("Fox", said="x" * 6000)
    until(lambda: sum(message["content"].count("x") for message in discord.bot_messages()) == 6000)


def test_role_gates_refuse_privately_and_start_no_cooldown(commands, use, discord, guild):
    regular, moderator, booster = (role_id(guild, name) for name in ("Regular", "Moderator", "Server Booster"))
    commands.add(allowed_roles=[regular, moderator], blocked_roles=[booster], cooldown_seconds=60)
    with discord.world.lock:
        discord.world.change_member(guild["id"], person_id(guild, "Fox"), roles=[regular, booster])
    assert seen(use("Wren")) == (f"This command needs one of these roles: <@&{regular}> <@&{moderator}>", True)
    assert seen(use("Fox")) == ("One of your roles is blocked from this command.", True)
    assert not LastUse.objects.exists()
    assert [seen(use(person)) for person in ("Moth", "Heron")] == [("Hi!", False)] * 2


@pytest.mark.parametrize("shared", [False, True])
def test_a_cooldown_says_when_it_ends_and_outlasts_a_restart(commands, use, bot, start_bot, shared):
    commands.add(cooldown_seconds=600, cooldown_is_shared=shared)
    use("Fox")
    ends = int(LastUse.objects.get().at.timestamp()) + 601
    bot.stop()
    start_bot()
    forget_ended_cooldowns()
    assert seen(use("Fox")) == (f"This command is cooling down. You can use it again <t:{ends}:R>.", True)
    assert (use("Wren")["content"] == "Hi!") != shared
    LastUse.objects.update(at=F("at") - timedelta(seconds=600))
    assert [use("Fox")["content"] == "Hi!" for _ in range(2)] == [True, False]


def test_last_uses_go_with_their_cooldown_or_their_account(commands, use, guild):
    commands.add(cooldown_seconds=600)
    use("Fox")
    LastUse.objects.update(at=F("at") - timedelta(seconds=601))
    use("Wren")
    forget_ended_cooldowns()
    assert LastUse.objects.count() == 1
    erase_account(int(person_id(guild, "Wren")))
    assert not LastUse.objects.exists()


def test_uses_at_the_same_moment_pass_a_cooldown_once(commands, discord):
    commands.add_graph("daily", ("reply", {"text": "Paid"}), cooldown_seconds=600)
    discord.settle()
    for runs in (1, 2):
        with ThreadPoolExecutor(6) as pool:
            answers = list(pool.map(lambda _: discord.command("Fox", "daily")["content"], range(6)))
        assert (answers.count("Paid"), GraphRun.objects.count()) == (1, runs)
        assert sum("cooling down" in answer for answer in answers) == 5
        LastUse.objects.update(at=F("at") - timedelta(seconds=600))


def test_a_replayed_interaction_is_answered_once(commands, use, discord):
    commands.add()
    use("Fox")
    [interaction] = discord.sandbox.interactions.by_token.values()
    with discord.world.lock:
        discord.world.emit("INTERACTION_CREATE", interaction.payload)
    use("Wren")
    assert len(discord.wiretap.sent("POST", "/callback")) == 2


def test_a_command_that_discord_still_lists_says_that_it_is_gone(commands, use):
    commands.add()
    CustomCommand.objects.update(enabled=False)
    assert seen(use("Fox")) == ("This command no longer exists.", True)


@pytest.mark.parametrize("private", [False, True])
def test_a_command_is_deferred_in_time_while_every_database_thread_is_busy(commands, discord, bot, private):
    commands.add(private=private)
    discord.settle()
    free = threading.Event()
    for _ in range(DATABASE_THREADS):
        bot.threads.submit(free.wait, 20)
    discord.wiretap.interceptors.append(lambda request: free.set() if "/callback" in request.path else None)
    assert seen(discord.command("Fox", "hello")) == ("Hi!", private)
    assert [request.body["type"] for request in discord.wiretap.sent("POST", "/callback")] == [5]


@pytest.mark.parametrize(("person", "private"), [("Moth", False), ("Wren", True)])
def test_a_slow_public_command_still_refuses_in_private(commands, discord, bot, guild, monkeypatch, person, private):
    commands.add(allowed_roles=[role_id(guild, "Regular")])
    discord.settle()
    deferred, submit = threading.Event(), bot.threads.submit

    def slow_after_the_lookup(work):
        def run():
            found = work()
            return deferred.wait(20) and found if isinstance(found, tuple) else found

        return submit(run)

    monkeypatch.setattr(bot.threads, "submit", slow_after_the_lookup)
    discord.wiretap.interceptors.append(lambda request: deferred.set() if "/callback" in request.path else None)
    answer = discord.command(person, "hello")
    monkeypatch.undo()
    assert discord.wiretap.sent("POST", "/callback")[0].body == {"type": 5, "data": {}}
    assert seen(answer)[1] == private
    assert messages.history(discord.world, discord.channel("general")) == [answer]
