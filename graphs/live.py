"""Runs real events through a server's reward graph, inside the transaction that caused them."""

import hashlib
from collections import deque
from collections.abc import Iterable
from dataclasses import asdict
from random import Random

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from graphs import runner
from graphs.events import Event, Facts
from graphs.models import GraphRun, GraphVersion, SavedGraph
from graphs.performing import Occasion, facts_about, perform
from graphs.versions import graph_in
from tomori.servers.models import Server

# XP causes level-ups, which may grant XP. Events further down such a chain than this do not run.
MAX_DEPTH = 5


@transaction.atomic(savepoint=False)
def fire(server: Server, events: Iterable[tuple[str, Event]]) -> None:
    """Run each event in order, and those that it causes. An event's key makes a replay of it do nothing."""
    version = (
        GraphVersion.objects.filter(
            graph__server=server, graph__kind=SavedGraph.Kind.REWARD, number=F("graph__version")
        )
        .defer("document")
        .first()
    )
    waiting = deque((key, event, 0) for key, event in events)
    while version and server.team_id and waiting:
        key, event, depth = waiting.popleft()
        caused = run_live(server, version, key, event)
        if depth < MAX_DEPTH:
            waiting.extend((_short(f"{key}>{number}"), each, depth + 1) for number, each in enumerate(caused))


def run_live(server: Server, version: GraphVersion, key: str, event: Event) -> list[Event]:
    graph = graph_in(version)
    if not runner.triggered_by(graph, event):
        return []
    facts = Facts(str(server), timezone.now(), Random(), **facts_about(server, event.member.id))
    steps = runner.run(graph, event, facts)
    details = {
        "server": server,
        "version": version,
        "account_id": event.member.id,
        "member_name": event.member.name,
        "event": event.kind,
        "values": dict(event.values),
        "path": [[step.card, step.port] for step in steps],
    }
    run, is_new = GraphRun.objects.get_or_create(key=_short(f"{server.pk}:{key}"), defaults=details)
    caused: list[Event] = []
    effects = [(step.card, effect) for step in steps for effect in step.effects] if is_new else []
    for number, (card, effect) in enumerate(effects):
        outcome = perform(effect, Occasion(f"run:{run.key}:{number}", server, event))
        run.effects.create(
            card=card,
            kind=type(effect).__name__,
            details=asdict(effect),
            delivery=outcome.delivery,
            skipped=outcome.skipped,
        )
        caused += outcome.caused
    return caused


def _short(key: str) -> str:
    return key if len(key) <= 100 else hashlib.sha256(key.encode()).hexdigest()
