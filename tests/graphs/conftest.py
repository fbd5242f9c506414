import itertools
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from graphs.custom_commands import invocation, options
from graphs.language.events import Event
from graphs.models import StoredValue
from graphs.runtime import jobs, live, schedules, timers
from graphs.runtime.live import fire
from graphs.runtime.stored_values import write_value
from graphs.runtime.versions import reward_graph_of, scope_of
from tests.support.commands import Commands
from tomori.discord.events import Member


@pytest.fixture
def saved(server):
    return reward_graph_of(server)


@pytest.fixture
def scope(saved):
    return scope_of(saved)


@pytest.fixture
def member(server):
    """`member("Fox")`, as the mirror has them now."""
    return lambda name: Member.from_row(server.members.get(name=name))


@pytest.fixture
def happen(server, member):
    """`happen("level_up", "Fox", level=5)` runs the live graph. No bot delivers its effects."""
    numbers = itertools.count()

    def happen(kind, name="Wren", channel_id=None, **values):
        fire(server, [(f"test:{next(numbers)}", Event(kind, member(name), values, channel_id))])

    return happen


@pytest.fixture
def later(monkeypatch):
    """`later(days=2)` moves the clock on, and runs the jobs that a restarted process would."""

    def later(**length):
        moment = timezone.now() + timedelta(**length)
        monkeypatch.setattr(timezone, "now", lambda: moment)
        while timers.servers_with_due_timers():
            jobs.run_timers()

    return later


@pytest.fixture
def move_clock(monkeypatch):
    """Like `later`, for a test with a running bot, whose outbox must keep the real time. Takes the time to move to."""

    def move_clock(moment):
        clock = SimpleNamespace(now=lambda: moment)
        for module in (invocation, options, live, timers, schedules):
            monkeypatch.setattr(module, "timezone", clock)
        while timers.servers_with_due_timers():
            jobs.run_timers()

    return move_clock


@pytest.fixture
def stored(server):
    """`stored("member.coins", "Fox")` reads a value as it is in the database, and with `to=` sets it."""

    def stored(name, person=None, **change):
        account_id = server.members.get(name=person).account_id if person else 0
        if change:
            write_value(server.value_definitions.get(name=name), account_id, change["to"], None)
        row = StoredValue.objects.filter(
            definition__server=server, definition__name=name, account_id=account_id
        ).first()
        return row and row.value

    return stored


@pytest.fixture
def commands(api, server):
    return Commands(api, server)


@pytest.fixture
def say(discord):
    """`say("Fox", "daily", item="VIP")` is the text of the bot's answer, once all that it caused has been sent."""

    def say(person, name, **options):
        discord.settle()
        answer = discord.command(person, name, **options)
        discord.settle()
        return answer["content"]

    return say


@pytest.fixture
def install(commands, api, saved, server):
    """Brings in a template as the editor does: into a new command, or with no name into the reward graph.

    `chosen` answers what it asks for, in order. By default that is @Veteran or #levels.
    """

    def install(label, name=None, *chosen):
        command = name and commands.add(name, mode="graph")
        path = f"graphs/{command['graph'] if command else saved.pk}/"
        starter = next(each for each in api.get(f"{path}library/").json()["starters"] if each["label"] == label)
        document = starter["graph"]
        assert len(document["cards"]) <= 12
        assert not command or commands.change(command, options=starter["options"]).status_code == 200
        for ask, given in itertools.zip_longest(starter["asks"], chosen):
            answer = given or {"role": "Veteran", "channel": "levels"}[ask["kind"]]
            for place in ask["places"]:
                fields = next(card["fields"] for card in document["cards"] if card["id"] == place["card"])
                *outer, last = place["path"]
                is_wrapped = place["as_list"] and not isinstance(answer, list)
                (fields[outer[0]] if outer else fields)[last] = [answer] if is_wrapped else answer
        assert api.post(f"{path}check/", {"graph": document}).json()["warnings"] == []
        saving = api.put(path, {"version": api.get(path).json()["version"], "graph": document})
        assert saving.status_code == 200, saving.json()

    return install


@pytest.fixture
def posted(discord):
    """The texts of the bot's messages in a channel, oldest first, once all are sent."""

    def posted(channel="levels"):
        discord.settle()
        return [each["content"] for each in sorted(discord.bot_messages(channel), key=lambda each: int(each["id"]))]

    return posted
