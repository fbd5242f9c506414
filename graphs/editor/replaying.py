"""Runs last week's events through a graph before and after a change, and tells where the two differ."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from graphs.document.graph import Graph
from graphs.document.scope import Scope
from graphs.editor.past_events import ALWAYS_RECORDED, PastEvent, recorded_events
from graphs.engine import runner
from graphs.engine.exploration import around_changes
from graphs.engine.narration import event_in_words, expected_in_words
from graphs.engine.preview import ExpectedEffect, Preview
from graphs.language import events, facts
from graphs.language.catalogue import Trigger
from graphs.language.events import NOBODY, Event
from graphs.language.facts import Fact, Facts
from graphs.language.value_effects import Failure
from graphs.models import SavedGraph
from graphs.runtime.fact_loading import LiveFacts
from tomori.core.text import grouped
from tomori.discord.events import Member
from tomori.servers.configuration import Configuration, configuration_of
from tomori.servers.snapshot import parents_among

PERIOD = timedelta(days=7)
# Each reads its member's facts from the database, and someone is waiting to save.
MAX_REPLAYED = 200
MAX_ROWS = 20
MAX_LISTED = 6
MAX_NAMED = 10
# A run is stored a moment after the time that its cards saw.
STORED_WITHIN = timedelta(seconds=10)


@dataclass
class Difference:
    """Events that differ in the same way, told through the latest of them."""

    event: str
    lost: list[str]
    gained: list[str]
    failures: list[str]
    count: int = 0
    members: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Replay:
    replayed: int = 0
    differing: int = 0
    rows: list[Difference] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)


def replay_last_week(saved: SavedGraph, before: Graph, after: Graph, scope: Scope) -> Replay:
    """Both graphs must be able to run."""
    relevant = around_changes(before, after)
    cards = (card for graph in (before, after) for card in runner.compiled(graph).cards.values())
    triggers = [card for card in cards if isinstance(card, Trigger) and card.id in relevant]
    if not (triggers := [each for each in triggers if each.event != events.PANEL]):
        return Replay()
    past = recorded_events(saved, before, after, {each.event for each in triggers}, timezone.now() - PERIOD)
    reaching = _reaching(past.events, triggers, scope)
    configuration, latest = configuration_of(saved.server_id), reaching[:MAX_REPLAYED]
    rows = saved.server.members.filter(account_id__in={each.account_id for each in latest})
    members = {row.account_id: Member.from_row(row) for row in rows}
    present = [(each, member) for each in latest if (member := _member_of(each, members))]
    differences: dict[Any, Difference] = {}
    for each, member in present:
        event = _as_event(each, member, scope)
        known = _facts_at(each, member, configuration, saved)
        old, new = (Counter(Preview(one, event, known, scope.level_graphs(one)).effects) for one in (before, after))
        if old != new:
            _note(differences, event, list((old - new).elements()), list((new - old).elements()), scope)
    unknown = _unknown(triggers, len(present), len(reaching) - len(latest), past.left_out + len(latest) - len(present))
    commonest = sorted(differences.values(), key=lambda each: -each.count)
    return Replay(len(present), sum(each.count for each in commonest), commonest[:MAX_ROWS], unknown)


def _reaching(past: list[PastEvent], triggers: list[Trigger], scope: Scope) -> list[PastEvent]:
    """Those that start a path on which something changed. A large server has thousands that are alike."""
    answers: dict[Any, bool] = {}
    for each in past:
        if (key := _likeness(each)) not in answers:
            event = _as_event(each, NOBODY, scope)
            answers[key] = any(one.event == each.kind and (one.formulas or one.matches(event)) for one in triggers)
    return [each for each in past if answers[_likeness(each)]]


def _likeness(past: PastEvent) -> tuple[Any, ...]:
    return past.kind, past.channel_id, past.text, *past.values.items()


def _member_of(past: PastEvent, members: dict[int, Member]) -> Member | None:
    """None for someone who has left, unless that is the event."""
    if past.kind in events.ABOUT_NOBODY:
        return NOBODY
    if past.kind == events.MEMBER_LEFT:
        return Member(past.account_id, name=past.name)
    member = members.get(past.account_id)
    return replace(member, role_ids=(), boosting_since=None) if member and past.kind == events.MEMBER_JOINED else member


def _as_event(past: PastEvent, member: Member, scope: Scope) -> Event:
    values = dict.fromkeys(scope.variables, "") | dict(past.values) if past.kind == events.COMMAND_USED else past.values
    parents = parents_among(past.channel_id, scope.snapshot.channels)
    place = past.channel_id, past.message_id
    return Event(past.kind, member, values, *place, text=past.text, parents=parents, is_made_up=True)


def _facts_at(past: PastEvent, member: Member, configuration: Configuration, saved: SavedGraph) -> Facts:
    """Both graphs share them, so both get the same rolls."""
    loaded: dict[Fact[Any], Any] = {facts.RANK_LIMITS: {}, facts.READERS: {}}
    live = LiveFacts(configuration, member, past.channel_id, saved.pk, loaded)
    if past.kind == events.LEVEL_UP:
        loaded |= {facts.LEVEL: past.values["level"], facts.XP: live(facts.CURVE).xp_for(past.values["level"])}

    def read(fact: Fact[Any]) -> Any:
        value = live(fact)
        # This very event may have been their first time.
        is_later = fact.name == facts.PASSED_AT.name and value and value > past.at - STORED_WITHIN
        return None if is_later else value

    return Facts(read, past.at)


def _note(
    differences: dict[Any, Difference],
    event: Event,
    lost: list[ExpectedEffect],
    gained: list[ExpectedEffect],
    scope: Scope,
) -> None:
    # A message names its member, so it is the same difference whatever its text.
    alike = (
        tuple((each.effect.without_text(), each.after_seconds, each.skipped) for each in side)
        for side in (lost, gained)
    )
    key = event.kind, event.values.get("level"), *alike
    if key not in differences:
        before, after = ([expected_in_words(each, scope) for each in side[:MAX_LISTED]] for side in (lost, gained))
        failures = [expected_in_words(each, scope) for each in gained if isinstance(each.effect, Failure)]
        told = event_in_words(event.kind, event.member.name, event.values)
        differences[key] = Difference(told, before, after, failures)
    difference = differences[key]
    difference.count += 1
    if event.member.name and event.member.name not in difference.members and len(difference.members) < MAX_NAMED:
        difference.members.append(event.member.name)


def _unknown(triggers: list[Trigger], replayed: int, older: int, left_out: int) -> list[str]:
    notes = []
    if replayed:
        notes.append(_("Events were replayed with today's roles, values and counts, and with new rolls of chance."))
    if older:
        message = ngettext(
            "%(count)s older event was not replayed.", "%(count)s older events were not replayed.", older
        )
        notes.append(message % {"count": grouped(older)})
    if left_out:
        message = ngettext(
            "%(count)s event could not be replayed: it was anonymous, needs a message's text, or its member has left.",
            "%(count)s events could not be replayed: they were anonymous, need a message's text, or their members have "
            "left.",
            left_out,
        )
        notes.append(message % {"count": grouped(left_out)})
    if labels := dict.fromkeys(f"“{each.label}”" for each in triggers if each.event not in ALWAYS_RECORDED):
        message = _("For %(triggers)s, only events that started a run at the time were recorded. Others are unknown.")
        notes.append(message % {"triggers": ", ".join(labels)})
    return notes
