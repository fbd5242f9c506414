import itertools
from datetime import timedelta

import pytest
from django.utils import timezone

from graphs.language.events import Event
from graphs.runtime import jobs, timers
from graphs.runtime.live import fire
from graphs.runtime.versions import reward_graph_of, scope_of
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
