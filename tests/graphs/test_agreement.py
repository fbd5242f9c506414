"""Test and a live run agree. Random graphs go through both, and the live one reaches the sandbox through the bot."""

from datetime import timedelta
from random import Random
from types import SimpleNamespace

import pytest
from django.utils import timezone

from graphs.document.curves import MEE6
from graphs.editor.trial import try_event
from graphs.editor.trial_members import person_from
from graphs.engine.exploration import preview_of
from graphs.language.effects import PostMessage
from graphs.language.events import Event
from graphs.language.facts import XP
from graphs.language.samples import Sample
from graphs.levels.xp import set_xp, xp_of
from graphs.models import GraphRun, Passage, TimedRole
from graphs.runtime import timers
from graphs.runtime.live import fire
from graphs.runtime.versions import live_graph, reward_graph_of, scope_of
from tests.support.graphs import graph, save, work_through_backlogs
from tests.support.people import person_id, role_id
from tomori.discord.events import Member

ROLES = ["Veteran", "Regular"]
TIMES = ["1h", "2h", "3h"]
CONDITIONS = {"has_role", "compare", "level_range", "once"}


def some_card(dice):
    role = {"role": dice.choice(ROLES)}
    return dice.choice(
        [
            ("give_role", role),
            ("give_role", role | {"duration": dice.choice(TIMES)}),
            ("remove_role", role),
            ("has_role", role),
            ("has_role", role),
            ("wait", {"duration": dice.choice(TIMES)}),
            ("grant_xp", {"amount": dice.choice([40, 130, 400])}),
            ("compare", {"value": "xp", "test": ">=", "to": str(dice.choice([150, 300, 600]))}),
            ("level_range", {"min_level": dice.randint(1, 3)}),
            ("once", dice.choice([{}, {"period": "2h"}])),
            ("send_message", {"channel": "levels", "text": "{xp} XP at level {level}"}),
        ]
    )


def some_graph(dice):
    """Two trees, of which the first grants XP that can set off the second."""
    first, second = ([some_card(dice) for _ in range(dice.randint(4, 8))] for _ in range(2))
    first.insert(dice.randrange(3), ("grant_xp", {"amount": 130}))
    cards, links = [("boost_started", {}), *first, ("level_up", {}), *second], []
    for target in range(2, len(cards) + 1):
        root = 1 if target <= len(first) + 1 else len(first) + 2
        if target == root:
            continue
        source = dice.choice([target - 1, target - 1, dice.randrange(root, target)])
        ports = ["yes", "no"] if cards[source - 1][0] in CONDITIONS else ["next"]
        links += [f"c{source} {port} c{target}" for port in dice.sample(ports, dice.randint(1, len(ports)))]
    return graph(*cards, links=links)


@pytest.fixture
def run_out_timers(server, monkeypatch):
    """As after an outage, they are all due at once. The bot keeps the real clock."""
    monkeypatch.setattr(timers, "timezone", SimpleNamespace(now=lambda: timezone.now() + timedelta(days=365)))

    def run_out():
        work_through_backlogs()
        while timers.run_next_timer(server.pk):
            work_through_backlogs()

    return run_out


def test_random_graphs_do_live_what_test_says(discord, api, server, guild, run_out_timers):
    account_id, seen = int(person_id(guild, "Fox")), set()
    for seed in range(40):
        dice = Random(seed)
        save(api, server, some_graph(dice))
        held = [role_id(guild, name) for name in ROLES if dice.random() < 0.4]
        with discord.world.lock:
            discord.world.change_member(guild["id"], str(account_id), roles=held)
        discord.settle()
        set_xp(server, account_id, dice.choice([0, 90, MEE6.xp_for(2)]))
        row, saved = server.members.get(account_id=account_id), reward_graph_of(server)
        scope, person, document = scope_of(saved), person_from(row, saved), live_graph(saved)
        tried = try_event(document, scope, trigger="boost_started", given={}, person=person)
        situation = Sample("boost_started", person.traits, scope.curve).situation(scope)
        preview = preview_of(document, situation, scope)
        posted_before = len(discord.bot_messages("levels"))

        fire(server, [(f"seed:{seed}", Event("boost_started", Member.from_row(row)))])
        run_out_timers()
        discord.settle()

        runs = list(GraphRun.objects.order_by("pk"))
        assert runs[0].path == [[each["card"], each["port"]] for each in tried["path"]], seed
        assert [run.path for run in runs] == [[[ran.card, ran.port] for ran in run.path] for run in preview.runs], seed
        assert xp_of(server, account_id) == preview.facts[XP], seed
        at_the_end = preview.facts.at(preview.facts.now + timedelta(days=365))
        assert [discord.has_role("Fox", name) for name in ROLES] == [
            at_the_end.has_role(int(role_id(guild, name))) for name in ROLES
        ], seed
        posted = sorted(discord.bot_messages("levels"), key=lambda message: int(message["id"]))[posted_before:]
        assert [message["content"] for message in posted] == [
            each.effect.text.content for each in preview.effects if isinstance(each.effect, PostMessage)
        ], seed
        seen |= {
            (each.effect.name, each.skipped, each.after_seconds > 0, each.at_level > 0) for each in preview.effects
        }
        GraphRun.objects.all().delete()
        Passage.objects.all().delete()
        TimedRole.objects.all().delete()
    assert ("add_role", "held_for_good", False, False) in seen
    assert ("post_message", "", True, True) in seen
