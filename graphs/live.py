"""Runs real events through a server's graphs, inside the transaction that caused them."""

import hashlib
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from random import Random
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from graphs import runner
from graphs.cards.conditions import InChannel, Once
from graphs.document import Graph
from graphs.effects import Answer, Text
from graphs.events import COMMAND_USED, Event, Facts, Mention
from graphs.models import GraphRun, GraphVersion, Passage, RunEffect, SavedGraph, Waiting
from graphs.performing import Occasion, facts_about, perform
from graphs.versions import graph_in, live_version
from tomori.discord.events import Member
from tomori.servers.models import Server, ServerMember

# XP causes level-ups, which may grant XP. Events further down such a chain than this do not run.
MAX_DEPTH = 5

Keyed = tuple[str, Event]


def live_reward_versions() -> QuerySet[GraphVersion]:
    live = GraphVersion.objects.filter(graph__kind=SavedGraph.Kind.REWARD, number=F("graph__version"))
    return live.defer("document")


@transaction.atomic(savepoint=False)
def fire(server: Server, events: Iterable[Keyed], *, depth: int = 0) -> None:
    """Run each event in order, and those that it causes. An event's key makes a replay of it do nothing."""
    waiting = deque((key, event, depth) for key, event in events)
    version = live_reward_versions().filter(graph__server=server).first() if waiting and server.team_id else None
    while version and waiting:
        key, event, depth = waiting.popleft()
        _steps, caused = _start(server, version, key, event, depth)
        waiting.extend((*each, depth + 1) for each in caused)


@transaction.atomic
def run_command(
    saved: SavedGraph, key: str, member: Member, options: Mapping[str, Any], *, channel_id: int | None
) -> list[Text]:
    """Run a command's graph for one use of it, and return its replies in order, for the caller to send.

    `key` is unique to that use: a replay does nothing and returns no reply. `options` are text, numbers, a `Member` or
    a `Mention`, and one that was left out reads as empty.
    """
    version = live_version(saved)
    if version is None:
        return []
    event = Event(COMMAND_USED, member, dict.fromkeys(saved.variables, "") | dict(options), channel_id)
    steps, caused = _start(saved.server, version, key, event, 0)
    fire(saved.server, caused, depth=1)
    return [effect.text for step in steps for effect in step.effects if isinstance(effect, Answer)]


@transaction.atomic
def resume(waiting_id: int) -> None:
    """Go on after a wait, in the version that began it, with the member as they are now."""
    waiting = Waiting.objects.filter(pk=waiting_id).first()
    runs = GraphRun.objects.select_for_update(of=["self"]).select_related("server")
    run = runs.filter(pk=waiting.run_id).first() if waiting else None
    if waiting is None or run is None or not Waiting.objects.filter(pk=waiting_id).delete()[0]:
        return
    row = ServerMember.objects.filter(server=run.server, account_id=run.account_id).first()
    if row is None or run.server.team_id is None:
        run.effects.filter(card=waiting.card).update(skipped="left" if row is None else "released")
        return
    version = GraphVersion.objects.defer("document").get(pk=run.version_id)
    values = {name: Mention(**value) if isinstance(value, dict) else value for name, value in run.values.items()}
    graph, event = graph_in(version), Event(run.event, Member.from_row(row), values, run.channel_id, run.message_id)
    facts = _facts(run.server, version, graph, event, [waiting.card])
    steps = runner.resume(graph, waiting.card, event, facts, done={card for card, _port in run.path})
    run.path += [[step.card, step.port] for step in steps]
    run.save(update_fields=["path"])
    fire(run.server, _perform(run, event, steps), depth=run.depth + 1)


def _start(
    server: Server, version: GraphVersion, key: str, event: Event, depth: int
) -> tuple[list[runner.Step], list[Keyed]]:
    graph = graph_in(version)
    if not (triggers := runner.triggered_by(graph, event)):
        return [], []
    steps = runner.run(graph, event, _facts(server, version, graph, event, triggers))
    details = {
        "server": server,
        "version": version,
        "account_id": event.member.id,
        "member_name": event.member.name,
        "event": event.kind,
        "values": {name: _storable(value) for name, value in event.values.items()},
        "channel_id": event.channel_id,
        "message_id": event.message_id,
        "depth": depth,
        "path": [[step.card, step.port] for step in steps],
    }
    run, is_new = GraphRun.objects.get_or_create(key=_short(f"{server.pk}:{key}"), defaults=details)
    return (steps, _perform(run, event, steps)) if is_new else ([], [])


def _facts(server: Server, version: GraphVersion, graph: Graph, event: Event, starts: list[str]) -> Facts:
    """Only what the cards ahead can ask is looked up."""
    ahead = {graph.by_id[card_id].type for card_id in graph.reached_from(starts)}
    found: dict[str, Any] = {}
    if Once.type in ahead:
        # The row's lock makes two runs for one member take turns, so that only one of them passes.
        passages = Passage.objects.select_for_update()
        found["passed_at"] = passages.get_or_create(graph_id=version.graph_id, account_id=event.member.id)[0].times()
    if InChannel.type in ahead:
        parent = server.channels.filter(pk=event.channel_id or 0).values_list("parent_id", flat=True).first()
        grandparent = server.channels.filter(pk=parent or 0).values_list("parent_id", flat=True).first()
        found["channel_parents"] = tuple(filter(None, [parent, grandparent]))
    return Facts(str(server), timezone.now(), Random(), **found, **facts_about(server, event.member.id))


def _perform(run: GraphRun, event: Event, steps: list[runner.Step]) -> list[Keyed]:
    """Carry out the effects and record them. Returns the events that they cause."""
    caused: list[Keyed] = []
    records = []
    for step in steps:
        for number, effect in enumerate(step.effects):
            key = _short(f"{run.key}:{step.card}:{number}")
            outcome = perform(effect, Occasion(f"run:{key}", run.server, event, run, step.card))
            too_deep = bool(outcome.caused) and run.depth >= MAX_DEPTH
            caused += [] if too_deep else [(f"{key}>{index}", each) for index, each in enumerate(outcome.caused)]
            records.append(RunEffect.of(run, step.card, effect, outcome.delivery, outcome.skipped))
            records[-1].ended_chain = too_deep
    RunEffect.objects.bulk_create(records)
    return caused


def _storable(value: Any) -> Any:
    value = Mention(f"<@{value.id}>") if isinstance(value, Member) else value
    return asdict(value) if isinstance(value, Mention) else value


def _short(key: str) -> str:
    return key if len(key) <= 100 else hashlib.sha256(key.encode()).hexdigest()
