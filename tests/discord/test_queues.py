"""What holds one kind of work up leaves the others alone, and no queue grows without a bound."""

import threading
from contextlib import contextmanager

import pytest
from django.db import OperationalError, connection, transaction

from graphs.runtime import jobs
from tests.support.graphs import graph, save
from tests.support.waiting import until
from tomori.core import scheduler
from tomori.core.database import is_temporary
from tomori.discord import inbox
from tomori.discord.checkups import check_queues
from tomori.discord.events import Message
from tomori.servers.configuration import lock_server


@contextmanager
def long_writer(server):
    """As an import's batch does, but for as long as the test likes."""
    holds, done = threading.Event(), threading.Event()

    def write():
        with transaction.atomic():
            lock_server(server.pk)
            holds.set()
            done.wait(30)
        connection.close()

    (thread := threading.Thread(target=write)).start()
    assert holds.wait(10)
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_a_plain_command_waits_for_no_writer(discord, api, server):
    api.post(f"servers/{server.pk}/commands/", {"name": "rules", "description": "Rules", "reply": "Be kind, {name}."})
    discord.settle()
    with long_writer(server):
        assert discord.command("Wren", "rules")["content"] == "Be kind, Wren."


def test_the_inbox_is_bounded_and_its_age_is_shown(discord, bot, server, levels, monkeypatch, client):
    discord.settle()
    monkeypatch.setattr(inbox, "MAX_WAITING", 3)
    with long_writer(server):
        for _ in range(5):
            discord.say("Fox")
        until(lambda: bot.inbox.dropped_count == 2)
        until(lambda: "from Discord has waited 0.0 s" not in next(check_queues()).text)
    discord.settle()
    assert levels.xp("Fox") == 30
    assert client.get("/healthz").json()["queue_age_seconds"]["outbox"] == 0


def test_an_error_that_no_wait_can_mend_holds_up_no_later_event(discord, levels, monkeypatch):
    def broken(messages):
        raise OperationalError from (type("Cause", (Exception,), {"sqlstate": "XX001"})())

    monkeypatch.setitem(inbox._listeners, Message, [broken, *inbox._listeners[Message]])
    discord.say("Fox")
    discord.say("Fox")
    until(lambda: levels.xp("Fox") == 20)


def test_a_missing_table_is_not_temporary(db):
    with pytest.raises(Exception, match="nowhere") as raised, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT * FROM nowhere")
    assert (is_temporary(raised.value), is_temporary(OperationalError("the connection is closed"))) == (False, True)


def test_a_timer_runs_while_pruning_is_stuck(discord, api, server, monkeypatch):
    save(
        api,
        server,
        graph(("message_matches", {"text": "go"}), ("wait", {"duration": "1s"}), ("give_role", {"role": "Veteran"})),
    )
    pruning, over = threading.Event(), threading.Event()
    monkeypatch.setattr(jobs, "delete_in_batches", lambda _rows: (pruning.set(), over.wait(30)))
    (running := scheduler.Scheduler()).start()
    try:
        assert pruning.wait(10)
        discord.say("Wren", "go")
        until(lambda: discord.has_role("Wren", "Veteran"))
    finally:
        over.set()
        running.stop()
