"""Test and a live run agree. Random graphs go through both, and the live one reaches the sandbox through the bot."""

from datetime import timedelta
from random import Random
from types import SimpleNamespace

import pytest
from django.utils import timezone

from graphs.document.curves import MEE6
from graphs.editor.trial import Trial, make_up, try_event
from graphs.editor.trial_members import person_from
from graphs.engine.exploration import preview_of
from graphs.language.events import Event
from graphs.language.facts import XP
from graphs.language.message_effects import PostMessage
from graphs.levels.xp import set_xp, xp_of
from graphs.models import GraphRun, Passage, StoredValue, TimedRole
from graphs.runtime import timers
from graphs.runtime.fact_loading import LiveFacts
from graphs.runtime.live import fire
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.versions import reward_graph_of, scope_of
from tests.support.graphs import graph, save, work_through_backlogs
from tests.support.people import person_id, role_id
from tomori.discord.events import Member
from tomori.servers.configuration import configuration_of

ROLES = ["Veteran", "Regular"]
TIMES = ["1h", "2h", "3h"]
CONDITIONS = {"has_role", "compare", "level_range", "once", "if"}
VALUES = {"member.points": "number", "server.pot": "number", "server.queue": "number_list"}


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


def some_card_with_values(dice):
    name, number = dice.choice(["member.points", "server.pot", "n"]), dice.randint(1, 3)
    expires = {"expires": dice.choice(TIMES)} if "." in name and dice.random() < 0.4 else {}
    return dice.choice(
        [
            some_card(dice),
            ("set_value", {"value": name, "to": f"{{{name}}} + {number}", **expires}),
            ("set_value", {"value": name, "to": f"6 / ({{member.points}} - {number - 1})"}),
            ("if", {"formula": f"{{member.points}} + {{server.pot}} >= {number}"}),
            ("add_to_list", {"value": "server.queue", "item": "{xp}"}),
            ("take_xp", {"amount": "{member.points} * 20 + 5"}),
            ("wait", {"duration": dice.choice(TIMES)}),
            ("for_each", {"among": "top", "value": "member.points", "count": 2}),
            ("send_message", {"channel": "levels", "text": "{member.points} {server.pot} {server.queue} {xp}"}),
        ]
    )


def some_graph(dice, some_card):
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
        ports += ["each"] if cards[source - 1][0] == "for_each" else []
        links += [f"c{source} {port} c{target}" for port in dice.sample(ports, dice.randint(1, len(ports)))]
    return graph(*cards, links=links)


def ways(run):
    return [step[:2] for step in run.path]


@pytest.fixture
def run_out_timers(server, monkeypatch):
    """As after an outage, they are all due at once. The bot keeps the real clock."""
    monkeypatch.setattr(timers, "timezone", SimpleNamespace(now=lambda: timezone.now() + timedelta(days=365)))

    def run_out():
        work_through_backlogs()
        while timers.run_next_timer(server.pk):
            work_through_backlogs()

    return run_out


@pytest.mark.parametrize(
    ("some_card", "must_occur"),
    [
        (some_card, {("add_role", "held_for_good", False, False), ("post_message", "", True, True)}),
        (some_card_with_values, {("change_value", "", True, False), ("failure", "failed", False, False)}),
    ],
)
def test_random_graphs_do_live_what_test_says(discord, api, server, guild, run_out_timers, some_card, must_occur):
    for name, value_type in VALUES.items():
        server.value_definitions.create(name=name, type=value_type)
    account_id, seen = int(person_id(guild, "Fox")), set()
    for seed in range(40):
        dice = Random(seed)
        save(api, server, some_graph(dice, some_card))
        held = [role_id(guild, name) for name in ROLES if dice.random() < 0.4]
        with discord.world.lock:
            discord.world.change_member(guild["id"], str(account_id), roles=held)
        discord.settle()
        set_xp(server, account_id, dice.choice([0, 90, MEE6.xp_for(2)]))
        row, saved = server.members.get(account_id=account_id), reward_graph_of(server)
        scope, person, document = scope_of(saved), person_from(row, saved), live_graph(saved)
        trial = {"trigger": "boost_started", "person": person, "real": LiveFacts(configuration_of(server.pk))}
        tried, situation = try_event(document, scope, **trial), make_up(document, scope, Trial(**trial)).situation
        preview = preview_of(document, situation, scope)
        posted_before = len(discord.bot_messages("levels"))

        fire(server, [(f"seed:{seed}", Event("boost_started", Member.from_row(row)))])
        run_out_timers()
        discord.settle()

        runs = list(GraphRun.objects.order_by("pk"))
        assert ways(runs[0]) == [[each["card"], each["port"]] for each in tried["path"]], seed
        assert [ways(run) for run in runs] == [[[ran.card, ran.port] for ran in run.path] for run in preview.runs], seed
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
        StoredValue.objects.all().delete()
    assert must_occur <= seen
