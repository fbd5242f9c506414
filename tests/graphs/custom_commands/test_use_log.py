"""Refusals and simple replies in the run log."""

import pytest
from django.db import OperationalError, transaction

from graphs.custom_commands import use_log
from graphs.custom_commands.jobs import log_uses
from graphs.models import CommandUse
from graphs.runtime.runlog import runs_in_words
from tests.support.cards import BOOSTS, post, reply
from tests.support.commands import option
from tests.support.graphs import graph, save
from tests.support.people import Client, role_id
from tomori.accounts.export_and_erasure import erase_account, export_account
from tomori.servers.configuration import lock_server


@pytest.fixture(autouse=True)
def nothing_noted_by_other_tests(monkeypatch):
    monkeypatch.setattr(use_log, "_noted", {})


@pytest.fixture
def log(api, server):
    def log(client=api, **search):
        log_uses()
        return client.get(f"/servers/{server.pk}/runs/", search)

    return log


def test_a_refused_member_is_told_apart_from_one_for_whom_nothing_fired(commands, say, guild, server, log):
    gates = {"allowed_roles": [role_id(guild, "Regular")]}
    command = commands.add_graph("vip", reply(), **gates)
    commands.add("plain", blocked_roles=[role_id(guild, "Regular")])
    commands.add("remind", options=[option("after", "duration")])
    say("Wren", "vip")
    say("Moth", "plain")
    say("Fox", "remind", after="soonish")
    assert [each.event for each in log(graph=command["graph"]).context["entries"]] == ["Wren uses the command /vip"]
    assert "none of the roles that this command needs (@Regular): Refused" in runs_in_words(server, "Wren")
    assert "blocked from this command (@Regular): Refused" in runs_in_words(server, "Moth")
    assert "could not be read" in log(member="Fox", failed="on").text
    assert "No trigger has fired" not in runs_in_words(server, "Fox")


def test_spamming_a_cooldown_makes_one_entry(commands, discord, log):
    commands.add(cooldown_seconds=600)
    discord.settle()
    for _ in range(3):
        for _ in range(2):
            discord.command("Fox", "hello")
        log_uses()
    assert [(each.use.outcome, each.use.times) for each in log().context["entries"]] == [
        ("cooldown", 5),
        ("answered", 1),
    ]
    assert "5 times" in log().text


def test_an_answer_waits_for_no_writer_and_is_logged_after_an_outage(
    commands, discord, server, guild, log, monkeypatch
):
    commands.add(allowed_roles=[role_id(guild, "Regular")])
    discord.settle()
    with transaction.atomic():
        lock_server(server.pk)
        assert discord.command("Moth", "hello")["content"] == "Hi!"
        assert "needs one of these roles" in discord.command("Wren", "hello")["content"]

    def away(use):
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr(use_log, "_add", away)
        with pytest.raises(OperationalError):
            log_uses()
    assert [each.use.member_name for each in log().context["entries"]] == ["Wren", "Moth"]


def test_who_used_a_simple_command_and_what_they_typed_is_only_for_editors(commands, say, log, teammate, staff, member):
    command = commands.add(options=[option("text"), option("to", "user")], private=True)
    say("Wren", "hello", text="<b>a secret", to=str(member("Fox").id))
    assert ("&lt;b&gt;a secret" in log(member="Wren").text, "<dd>Fox</dd>" in log().text) == (True, True)
    for page in (log(Client(teammate)), Client(staff).get("/admin/graphs/commanduse/")):
        assert ("secret" in page.text, "Wren" in page.text) == (False, False)
    assert log(Client(teammate), member="Wren").context["entries"] == []
    assert export_account(member("Wren").id)["command_uses"][0]["options"][0]["value"] == "<b>a secret"
    erase_account(member("Fox").id)
    assert CommandUse.objects.get().options == []

    say("Wren", "hello", text="not written yet")
    commands.change(command, anonymous=True)
    say("Moth", "hello", text="anonymous")
    log_uses()
    assert {(each.account_id, each.member_name, str(each.options)) for each in CommandUse.objects.all()} == {
        (0, "", "[]")
    }
    assert sum(CommandUse.objects.values_list("times", flat=True)) == 3
    say("Moth", "hello", text="last")
    commands.delete(command)
    assert log().context["entries"] == []


def test_pages_hold_each_run_and_use_once_and_in_order(commands, api, server, happen, member, log):
    commands.add(options=[option("n", "integer")])
    save(api, server, graph(BOOSTS, post("Thanks")))
    for number in range(20):
        happen("boost_started")
        use_log.note(server.custom_commands.get(), member("Fox"), "answered", options={"n": number})
    first = log().context
    second = log(before=first["older"]).context
    assert [bool(each.use) for each in first["entries"] + second["entries"]] == [True, False] * 20
    assert second["older"] is None
