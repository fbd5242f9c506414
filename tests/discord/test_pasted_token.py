"""A token from the dashboard. The `sandbox` fixture stands for Discord, and `sandbox_server` is hosted beside it."""

import re

import pytest
from django.db import connection

from graphs.language.catalogue import card_types
from tests.support.discord import Discord
from tests.support.people import Client, person_id
from tests.support.waiting import until
from tomori.discord import refusals, rest
from tomori.discord.models import BotStatus, BotToken
from tomori.discord.supervisor import BotSupervisor
from tomori.sandbox.hosting import running_sandbox
from tomori.sandbox.sample import add_sample_server
from tomori.servers.models import Server
from tomori.servers.permissions import Permission


@pytest.fixture
def guild(world):
    """With ids that the hosted sandbox does not use."""
    return add_sample_server(world, "Lantern Hall", server_id=10**18)


@pytest.fixture
def operator(owner, team, sandbox, settings):
    settings.DISCORD_API_URL, owner.is_superuser = sandbox.api_url, True
    owner.save()
    client, path = Client(owner), f"/teams/{team.slug}/discord/"
    client.paste = lambda token="", **more: client.submit(f"{path}token/", token=token, **more)
    client.checklist = lambda: client.get(path)
    return client


def test_only_a_token_that_works_is_stored_and_it_is_never_shown(operator, world, sandbox, settings, teammate, team):
    assert operator.paste(f' "Bot {world.token}"\n').status_code == 302
    page = operator.checklist()
    assert [step.done for step in page.context["steps"][:2]] == [True, True]
    asked = int(re.search(r"permissions=(\d+)", page.text)[1])
    needs = [getattr(each, "needs", None) for each in card_types().values()]
    for needed in [*refusals.NEEDED.values(), *needs, Permission.ATTACH_FILES, Permission.MENTION_EVERYONE]:
        assert not isinstance(needed, Permission) or asked & needed == needed
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {BotToken._meta.db_table}")
        assert world.token not in page.text + str(cursor.fetchall())

    for typed, cause in [("wrong", "refused this token"), ("a\r\nb é", "not a bot token"), ("x" * 201, "at most 200")]:
        assert cause in operator.paste(typed).text
    world.enabled_intents.remove("members")
    answer = operator.paste(world.token).text
    assert ("turn on Server Members Intent. Save" in answer, world.token in answer) == (True, False)
    sandbox.faults.outage = True
    assert "could not check the token" in operator.paste(world.token).text
    assert Client(teammate).submit(f"/teams/{team.slug}/discord/token/", remove="on").status_code == 403
    assert BotToken.objects.get().token == world.token

    settings.DISCORD_TOKEN = "from-the-environment"
    assert (operator.paste(world.token).status_code, BotToken.in_use()) == (409, None)


def test_the_bot_follows_the_token_while_the_sandbox_goes_on_beside_it(
    sandbox_server, operator, sandbox, world, guild, wiretap, team, request
):
    supervisor = BotSupervisor()
    supervisor.start()
    request.addfinalizer(supervisor.stop)
    real, hosted = Discord(sandbox, guild, wiretap), running_sandbox()
    pretend = Discord(hosted, hosted.world.guilds[str(sandbox_server.pk)], None)

    def connect():
        assert operator.paste(world.token).status_code == 302
        until(lambda: BotStatus.current().state == "connected" and supervisor.worker.settled.is_set())

    connect()
    operator.use_link(re.search(r"/discord/link/#[\w-]+", real.command("Otter", "dashboard")["content"])[0])
    operator.submit(f"/teams/{team.slug}/claim/{guild['id']}/")
    assert dict(team.servers.values_list("name", "is_sandbox")) == {"Lantern Hall": False, "Sandbox": True}
    for channel in ("general", "dm"):
        assert "cannot sign in" in pretend.command("Otter", "dashboard", channel)["content"]

    # Each side's reads, DMs and PluralKit lookups stay on that side.
    pretend.command("Wren", "personal message-proxy", service="pluralkit")
    pretend.say("Wren", f"m: <@{world.bot['id']}> hello", "levels")
    until(lambda: pretend.bot_messages("levels"))
    for side in (real, pretend):
        said = side.say("Fox", "hello", "dm")
        until(lambda side=side: side.bot_messages("dm", "Fox"))
        assert rest.fetch_message(int(said["channel_id"]), int(said["id"])).author.id == int(
            person_id(side.guild, "Fox")
        )
    assert wiretap.pluralkit_requests == []
    assert wiretap.sent("GET", pretend.channel("levels")) == []

    first, world.token = supervisor.worker, "the-token-was-reset"
    connect()
    assert not first.is_alive()
    assert "/discord/link/" in real.command("Otter", "dashboard")["content"]

    operator.paste(remove="on")
    until(lambda: supervisor.worker is None)
    assert (Server.objects.get(pk=guild["id"]).has_bot, operator.get("/healthz").status_code) == (False, 200)
    assert "cannot sign in" in pretend.command("Otter", "dashboard")["content"]
