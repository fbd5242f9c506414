"""One live run: looks up its facts, carries out its effects, and records both for the run log."""

import hashlib
from collections.abc import Set
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.utils import timezone

from graphs.cards.message_triggers import AUTHOR, PEOPLE
from graphs.engine import runner
from graphs.engine.planning import Plan, plan_after_wait, plan_run
from graphs.engine.runner import MAX_DEPTH
from graphs.language.catalogue import Trigger
from graphs.language.effects import Effect
from graphs.language.events import FORM_SUBMITTED, WEBHOOK_RECEIVED, Event
from graphs.language.facts import NOTES_READINGS, RANK_LIMITS, READERS, Facts
from graphs.language.message_effects import SendReply
from graphs.language.value_effects import Failure
from graphs.models import GraphRun, GraphVersion, MemberReadings, RunEffect, Waiting
from graphs.runtime import anonymity, card_counts
from graphs.runtime.backlog import Start
from graphs.runtime.fact_loading import LiveFacts
from graphs.runtime.failed_runs import has_failed, is_failure
from graphs.runtime.live_graphs import graph_in
from graphs.runtime.performer_registry import EffectContext, Outcome, perform
from graphs.runtime.readings import KeptReadings, kept_readings
from graphs.runtime.run_state import loaded_iteration, progress_of, stored_event_values, stored_path, stored_scratch
from tomori.core.database import create_once
from tomori.discord.events import Member
from tomori.discord.outbox import QUOTE_KEY, withhold
from tomori.servers.configuration import Configuration

Keyed = tuple[str, Event]

KEPT_ONLY_IF_READ = {*PEOPLE, *AUTHOR}
# What was typed or sent is among these events' values. A message's text is not.
KEEP_THEIR_TEXT = (FORM_SUBMITTED, WEBHOOK_RECEIVED)


@dataclass
class Performed:
    # None if no trigger matched after all.
    run: GraphRun | None
    actions: int = 0
    caused: list[Keyed] = field(default_factory=list)
    # The effects that whoever answers the interaction has to carry out.
    answers: list[Effect] = field(default_factory=list)
    # Each reason, and whether it was about another member.
    skipped: set[tuple[str, bool]] = field(default_factory=set)
    failure: Failure | None = None
    is_refused: bool = False
    is_withheld: bool = False


def start(configuration: Configuration, version: GraphVersion, start: Start, *, anonymous: bool = False) -> Performed:
    """The caller holds the server's lock."""
    server, event = configuration.server, start.event
    facts = facts_for(configuration, version, event, start.at, notes_readings=not anonymous)
    in_shadow = server.withholds(start.at)
    plan = plan_run(graph_in(version), event, facts, start.triggers, in_shadow=in_shadow)
    compiled = runner.compiled(graph_in(version))
    triggers = (card for ran in plan.trace.path if isinstance(card := compiled.cards[ran.card], Trigger))
    if not plan.effects and all(trigger.is_logged_only_if_it_acts for trigger in triggers):
        return Performed(None)
    path, has_read_the_message = stored_path(plan.trace.path), plan.trace.notes.has_read_the_message
    read = kept_readings(plan.trace.notes, path, event.member.id, keeps_text=not has_read_the_message)
    details: dict[str, Any] = {
        "server": server,
        "version": version,
        "account_id": event.member.id,
        "member_name": event.member.name,
        "event": event.kind,
        "values": {
            name: each
            for name, each in stored_event_values(event).items()
            if name not in KEPT_ONLY_IF_READ or name in compiled.names
        },
        "confidential": has_read_the_message or event.kind in KEEP_THEIR_TEXT,
        "channel_id": event.channel_id,
        "message_id": event.message_id,
        "depth": start.depth,
        "path": path,
        "scratch": stored_scratch(plan.trace.facts.scratch) if plan.waits else {},
        "anonymous": anonymous,
        "in_shadow": in_shadow,
        "own_readings": read.own,
        "readings": read.general,
        "failed_at": timezone.now() if has_failed(plan) else None,
    }
    if anonymous and not plan.waits:
        details |= anonymity.FORGOTTEN
    run, is_new = create_once(GraphRun, _short(f"{server.pk}:{start.key}"), **details)
    if not is_new:
        return Performed(run)
    _store_others(run, read)
    _count_cards(run, plan)
    return _perform(configuration, run, event, plan)


def go_on(configuration: Configuration, wait: Waiting, event: Event) -> Performed:
    run = wait.run
    version = run.version = GraphVersion.objects.defer("document").get(pk=run.version_id)
    facts = facts_for(configuration, version, event, wait.due_at, notes_readings=not run.anonymous)
    iteration = loaded_iteration(wait.iteration)
    # A run that shadow mode has touched stays in it, or its later cards would build on what never happened.
    run.in_shadow |= configuration.server.withholds(wait.due_at)
    graph, progress = graph_in(version), progress_of(run)
    plan = plan_after_wait(graph, wait.card, iteration, event, facts, progress, in_shadow=run.in_shadow)
    _count_cards(run, plan, counted={card for card, *_rest in run.path})
    run.path += stored_path(plan.trace.path)
    keeps_text = not run.confidential or run.event in KEEP_THEIR_TEXT
    read = kept_readings(plan.trace.notes, run.path, event.member.id, keeps_text=keeps_text)
    run.own_readings, run.readings = run.own_readings + read.own, run.readings + read.general
    run.failed_at = timezone.now() if has_failed(plan) else run.failed_at
    run.scratch = run.scratch if plan.is_refused else stored_scratch(plan.trace.facts.scratch)
    run.save(update_fields=["path", "scratch", "own_readings", "readings", "failed_at", "in_shadow"])
    _store_others(run, read)
    return _perform(configuration, run, event, plan, is_after_wait=True)


def _count_cards(run: GraphRun, plan: Plan, counted: Set[str] = frozenset()) -> None:
    """Of an anonymous run, only the trigger and the cards whose effects the log lists: the rest would tell its path."""
    failed = {each.ran.card for each in plan.effects if is_failure(each.effect, each.skipped, plan)}
    ran = {each.card for each in plan.trace.path} | failed
    if run.anonymous:
        cards, acted = runner.compiled(graph_in(run.version)).cards, {each.ran.card for each in plan.effects}
        ran = {card for card in ran if card in acted or isinstance(cards[card], Trigger)}
    card_counts.add(run.version.graph_id, timezone.now().date(), ran - counted, dict.fromkeys(failed, 1))


def _store_others(run: GraphRun, read: KeptReadings) -> None:
    MemberReadings.objects.bulk_create(
        MemberReadings(run=run, account_id=account_id, readings=theirs) for account_id, theirs in read.others.items()
    )


def facts_for(
    configuration: Configuration, version: GraphVersion, event: Event, at: datetime, *, notes_readings: bool = False
) -> Facts:
    mentioned = [value for value in event.values.values() if isinstance(value, Member)]
    loaded: dict[Any, Any] = {RANK_LIMITS: version.rank_limits, READERS: version.readers}
    read = LiveFacts(configuration, event.member, event.channel_id, version.graph_id, loaded, mentioned)
    return Facts(read, at, {NOTES_READINGS: True} if notes_readings else {})


def _perform(
    configuration: Configuration, run: GraphRun, event: Event, plan: Plan, *, is_after_wait: bool = False
) -> Performed:
    done = Performed(run, is_refused=plan.is_refused, is_withheld=plan.is_withheld)
    records, now = [], plan.trace.facts.now
    for ran, number, effect, skipped in plan.effects:
        key = _short(":".join(filter(None, [run.key, ran.card, str(number), ran.iteration.key])))
        member = ran.who or event.member
        context = EffectContext(
            (QUOTE_KEY if run.confidential else "run:") + key,
            configuration,
            event,
            run,
            ran.card,
            now,
            member,
            ran.iteration,
            is_after_wait,
            ran.card in plan.unpaid,
        )
        outcome = Outcome(skipped=skipped) if skipped else perform(effect, context)
        if run.in_shadow and outcome.delivery:
            withhold(outcome.delivery)
        too_deep = bool(outcome.caused) and run.depth >= MAX_DEPTH
        done.caused += [] if too_deep else [(f"{key}>{index}", each) for index, each in enumerate(outcome.caused)]
        if outcome.is_answer:
            done.answers.append(effect)
        elif not isinstance(effect, SendReply):
            done.skipped.add((outcome.skipped, ran.who is not None))
        done.failure = effect if isinstance(effect, Failure) else None
        kept = effect.without_text() if run.anonymous else effect
        records.append(record := RunEffect.of(run, ran.card, kept, outcome.delivery, outcome.skipped))
        record.ended_chain, record.failed = too_deep, is_failure(effect, skipped, plan)
        if ran.who and not run.anonymous:
            record.account_id, record.member_name = ran.who.id, ran.who.name
    RunEffect.objects.bulk_create(records)
    done.actions = len(records)
    if plan.trace.is_cut_off:
        GraphRun.objects.filter(pk=run.pk).update(reached_limit=True)
    if run.anonymous:
        anonymity.make_deliveries_confidential(GraphRun.objects.filter(pk=run.pk))
    return done


def _short(key: str) -> str:
    return key if len(key) <= 100 else hashlib.sha256(key.encode()).hexdigest()
