"""One live run: looks up its facts, carries out its effects, and records both for the run log."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from graphs.engine.planning import Plan, plan_after_wait, plan_run
from graphs.engine.runner import MAX_DEPTH
from graphs.language.effects import SendReply, Text
from graphs.language.events import Event
from graphs.language.facts import Facts
from graphs.models import GraphRun, GraphVersion, RunEffect
from graphs.runtime import anonymity
from graphs.runtime.backlog import Start, stored_values
from graphs.runtime.fact_loading import LiveFacts
from graphs.runtime.performer_registry import EffectContext, Outcome, perform
from graphs.runtime.versions import graph_in
from tomori.servers.configuration import Configuration

Keyed = tuple[str, Event]


@dataclass
class Performed:
    run: GraphRun
    actions: int = 0
    caused: list[Keyed] = field(default_factory=list)
    replies: list[Text] = field(default_factory=list)
    skipped: set[str] = field(default_factory=set)


def start(configuration: Configuration, version: GraphVersion, start: Start, *, anonymous: bool = False) -> Performed:
    """The caller holds the server's lock."""
    server, event = configuration.server, start.event
    plan = plan_run(graph_in(version), event, facts_for(configuration, version, event, start.at), start.triggers)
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
        "path": [[ran.card, ran.port] for ran in plan.trace.path],
        "anonymous": anonymous,
    }
    if anonymous and (plan.is_refused or not any(ran.pause for ran in plan.trace.path)):
        details |= anonymity.FORGOTTEN
    run, is_new = GraphRun.objects.get_or_create(key=_short(f"{server.pk}:{start.key}"), defaults=details)
    if not is_new:
        return Performed(run)
    return _perform(run, event, plan)


def go_on(configuration: Configuration, run: GraphRun, wait: str, event: Event, at: datetime) -> Performed:
    version = run.version = GraphVersion.objects.defer("document").get(pk=run.version_id)
    facts, done = facts_for(configuration, version, event, at), {card for card, _port in run.path}
    plan = plan_after_wait(graph_in(version), wait, event, facts, done=done)
    run.path += [[ran.card, ran.port] for ran in plan.trace.path]
    run.save(update_fields=["path"])
    return _perform(run, event, plan)


def facts_for(configuration: Configuration, version: GraphVersion, event: Event, at: datetime) -> Facts:
    return Facts(LiveFacts(configuration, event.member, event.channel_id, version.graph_id), at)


def _perform(run: GraphRun, event: Event, plan: Plan) -> Performed:
    done, records = Performed(run), []
    for card, number, effect, skipped in plan.effects:
        key = _short(f"{run.key}:{card}:{number}")
        context = EffectContext(f"run:{key}", run.server, event, run, card, plan.trace.facts.now)
        outcome = Outcome(skipped=skipped) if skipped else perform(effect, context)
        too_deep = bool(outcome.caused) and run.depth >= MAX_DEPTH
        done.caused += [] if too_deep else [(f"{key}>{index}", each) for index, each in enumerate(outcome.caused)]
        if isinstance(effect, SendReply) and not plan.is_refused:
            done.replies.append(effect.text)
        else:
            done.skipped.add(outcome.skipped)
        kept = anonymity.without_text(effect) if run.anonymous else effect
        records.append(RunEffect.of(run, card, kept, outcome.delivery, outcome.skipped))
        records[-1].ended_chain = too_deep
    RunEffect.objects.bulk_create(records)
    done.actions = len(records)
    if plan.trace.is_cut_off:
        GraphRun.objects.filter(pk=run.pk).update(reached_limit=True)
    if run.anonymous:
        anonymity.make_deliveries_confidential(GraphRun.objects.filter(pk=run.pk))
    return done


def _short(key: str) -> str:
    return key if len(key) <= 100 else hashlib.sha256(key.encode()).hexdigest()
