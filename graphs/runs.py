"""One live run: looks up its facts, carries out its effects, and records both for the run log."""

import hashlib
from dataclasses import dataclass, field
from random import Random
from typing import Any

from django.utils import timezone

from graphs import anonymity, runner
from graphs.backlog import Start, stored_values
from graphs.cards.conditions import InChannel, Once
from graphs.document import Graph
from graphs.effects import AddRole, Answer, Effect, SendsText, Text
from graphs.events import COMMAND_USED, Event, Facts
from graphs.models import GraphRun, GraphVersion, RunEffect
from graphs.obstacles import NEEDS_THE_SERVER, names_a_role, obstacle_to, roles_not_given
from graphs.performing import Occasion, Outcome, facts_about, perform
from graphs.versions import graph_in
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of

# XP causes level-ups, which may grant XP. Events further down such a chain than this do not run.
MAX_DEPTH = 5

# Why an effect was skipped.
EMPTY, OPTED_OUT, COMMAND_REFUSED, FALSE_CLAIM = "empty", "opted_out", "command_refused", "false_claim"

Keyed = tuple[str, Event]


@dataclass
class Performed:
    run: GraphRun
    actions: int = 0
    caused: list[Keyed] = field(default_factory=list)
    replies: list[Text] = field(default_factory=list)
    skipped: set[str] = field(default_factory=set)


def start(server: Server, version: GraphVersion, start: Start, *, anonymous: bool = False) -> Performed:
    graph, event = graph_in(version), start.event
    facts = _facts(server, version, graph, event, start.triggers, anonymous=anonymous)
    steps = runner.run(graph, event, facts, start.triggers)
    is_refused = event.kind == COMMAND_USED and _cannot_work(server, runner.with_waits(graph, steps, event, facts))
    details: dict[str, Any] = {
        "server": server,
        "version": version,
        "account_id": event.member.id,
        "member_name": event.member.name,
        "event": event.kind,
        "values": stored_values(event),
        "channel_id": event.channel_id,
        "message_id": event.message_id,
        "depth": start.depth,
        "path": [[step.card, step.port] for step in steps],
        "anonymous": anonymous,
    }
    if anonymous and (is_refused or not any(step.pause for step in steps)):
        details |= anonymity.FORGOTTEN
    run, is_new = GraphRun.objects.get_or_create(key=_short(f"{server.pk}:{start.key}"), defaults=details)
    if not is_new:
        return Performed(run)
    if is_refused:
        return _perform(run, event, runner.with_waits(graph, steps, event, facts), skip_all=COMMAND_REFUSED)
    return _perform(run, event, steps)


def go_on(run: GraphRun, wait: str, event: Event) -> Performed:
    version = run.version = GraphVersion.objects.defer("document").get(pk=run.version_id)
    graph = graph_in(version)
    facts = _facts(run.server, version, graph, event, [wait], anonymous=run.anonymous)
    steps = runner.resume(graph, wait, event, facts, done={card for card, _port in run.path})
    run.path += [[step.card, step.port] for step in steps]
    run.save(update_fields=["path"])
    return _perform(run, event, steps)


def steps_after(run: GraphRun, wait: str, event: Event) -> list[runner.Step]:
    """What would follow this wait, and any later one, as things are now. Nothing is done."""
    graph = graph_in(run.version)
    facts = _facts(run.server, run.version, graph, event, [wait], anonymous=run.anonymous)
    steps = runner.resume(graph, wait, event, facts, done={card for card, _port in run.path})
    return runner.with_waits(graph, steps, event, facts)


def _facts(
    server: Server, version: GraphVersion, graph: Graph, event: Event, starts: list[str], *, anonymous: bool
) -> Facts:
    """Only what the cards ahead can ask is looked up."""
    ahead = {graph.by_id[card_id].type for card_id in graph.reached_from(starts)}
    found: dict[str, Any] = {}
    if Once.type in ahead:
        # The row's lock makes two runs for one member take turns, so that only one of them passes.
        found["passed_at"] = anonymity.passage_of(version.graph_id, event.member.id, anonymous=anonymous).times()
    if InChannel.type in ahead:
        parent = server.channels.filter(pk=event.channel_id or 0).values_list("parent_id", flat=True).first()
        grandparent = server.channels.filter(pk=parent or 0).values_list("parent_id", flat=True).first()
        found["channel_parents"] = tuple(filter(None, [parent, grandparent]))
    return Facts(str(server), timezone.now(), Random(), **found, **facts_about(server, event.member.id))


def _cannot_work(server: Server, steps: list[runner.Step]) -> bool:
    effects = [effect for step in steps for effect in step.effects if isinstance(effect, NEEDS_THE_SERVER)]
    snapshot = snapshot_of(server) if effects else None
    return snapshot is not None and any(obstacle_to(effect, snapshot) for effect in effects)


def _false_claims(server: Server, effects: list[Effect]) -> list[Effect]:
    if not (
        any(isinstance(each, AddRole) for each in effects) and any(isinstance(each, SendsText) for each in effects)
    ):
        return []
    snapshot = snapshot_of(server, with_channels=False)
    missing = roles_not_given(effects, snapshot)
    return [effect for effect in effects if names_a_role(effect, missing, snapshot)]


def _perform(run: GraphRun, event: Event, steps: list[runner.Step], *, skip_all: str = "") -> Performed:
    done, records = Performed(run), []
    false_claims = _false_claims(run.server, [effect for step in steps for effect in step.effects])
    for step in steps:
        for number, effect in enumerate(step.effects):
            key = _short(f"{run.key}:{step.card}:{number}")
            is_empty = isinstance(effect, SendsText) and effect.is_empty
            if reason := skip_all or (EMPTY if is_empty else FALSE_CLAIM if effect in false_claims else ""):
                outcome = Outcome(skipped=reason)
            else:
                outcome = perform(effect, Occasion(f"run:{key}", run.server, event, run, step.card))
            too_deep = bool(outcome.caused) and run.depth >= MAX_DEPTH
            done.caused += [] if too_deep else [(f"{key}>{index}", each) for index, each in enumerate(outcome.caused)]
            if isinstance(effect, Answer) and not skip_all:
                done.replies.append(effect.text)
            else:
                done.skipped.add(outcome.skipped)
            kept = anonymity.without_text(effect) if run.anonymous else effect
            records.append(RunEffect.of(run, step.card, kept, outcome.delivery, outcome.skipped))
            records[-1].ended_chain = too_deep
    RunEffect.objects.bulk_create(records)
    done.actions = len(records)
    if any(step.is_cut_off for step in steps):
        GraphRun.objects.filter(pk=run.pk).update(reached_limit=True)
    if run.anonymous:
        anonymity.make_deliveries_confidential(GraphRun.objects.filter(pk=run.pk))
    return done


def _short(key: str) -> str:
    return key if len(key) <= 100 else hashlib.sha256(key.encode()).hexdigest()
