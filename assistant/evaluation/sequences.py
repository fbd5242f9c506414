"""Runs several events in a row through a graph and through a right one, keeping state between events, and compares."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import accumulate
from typing import Any
from zoneinfo import ZoneInfo

from assistant.evaluation.cases import Case, CaseEvent
from assistant.evaluation.scoring import same_effects
from graphs.cards.schedule import OnSchedule
from graphs.document.durations import read_duration
from graphs.document.graph import Graph
from graphs.document.schedules import next_time
from graphs.document.scope import Scope
from graphs.document.values import Mention, Typed, ValueType
from graphs.engine import runner
from graphs.engine.narration import expected_in_words, listed
from graphs.engine.preview import ExpectedEffect, Preview
from graphs.language import facts
from graphs.language.events import COMMAND_USED, MESSAGE_SENT, SCHEDULE
from graphs.language.facts import Fact, FactReader, Facts, Stored, Types
from graphs.language.message_effects import SendsText
from graphs.language.samples import CHANNEL, MEMBERS_FOUND, TEXT, TIME, Sample
from graphs.language.value_effects import ChangeValue, ClearForEveryone, Failure
from tomori.discord.events import Member

# A Tuesday.
START = datetime(2030, 1, 1, 12, tzinfo=UTC)
MEMBERS = {name: Member(number, name=name) for number, name in enumerate(["Alex", "Sam", "Robin"], 1)}
# Stops a graph that is scheduled every minute. It has shown a difference long before this limit.
MAX_TIMES_DUE = 50


@dataclass
class Outcome:
    # What members notice. Each is timed from the event before.
    effects: list[ExpectedEffect]
    # The values that the server already had. A graph may name those that it adds as it likes.
    values: dict[str, Any]

    def in_words(self, scope: Scope) -> str:
        effects = dict.fromkeys(expected_in_words(each, scope) for each in self.effects)
        return ", ".join([listed(effects), *(f"{name} is {value}" for name, value in self.values.items() if value)])


def difference_over(case: Case, right: Graph, given: Graph, scope: Scope) -> str:
    """Describes the first event at which the two graphs behave differently. Empty if there is none."""
    outcomes = zip(outcomes_of(case, right, scope), outcomes_of(case, given, scope), strict=True)
    for number, (wanted, got) in enumerate(outcomes, 1):
        if wanted.values != got.values or not same_effects(wanted.effects, got.effects):
            return f"At event {number}: wanted {wanted.in_words(scope)}; got {got.in_words(scope)}"
    return ""


def outcomes_of(case: Case, graph: Graph, scope: Scope) -> Iterator[Outcome]:
    server = MadeUpServer(graph, scope)
    for event in case.events:
        effects = [each for each in server.go_through(event) if _counts(each, event)]
        yield Outcome(effects, server.values(case.values))


def _counts(expected: ExpectedEffect, event: CaseEvent) -> bool:
    if isinstance(expected.effect, SendsText | Failure):
        return not event.any_words
    return not isinstance(expected.effect, ChangeValue | ClearForEveryone)


class MadeUpServer:
    """Three members, a clock, and all that the graph has changed so far."""

    def __init__(self, graph: Graph, scope: Scope) -> None:
        self.graph, self.scope, self.now = graph, scope, START
        self.changed: dict[Fact[Any], Any] = {facts.MEMBER.for_account(each.id): each for each in MEMBERS.values()}

    def go_through(self, event: CaseEvent) -> Iterator[ExpectedEffect]:
        for name, numbers in event.having.items():
            self._give(MEMBERS[name], numbers)
        before, self.now = self.now, self.now + (read_duration(event.later) or timedelta())
        for due_at, key in sorted(set(self._due_after(before))):
            effects = self._run(SCHEDULE, {TEXT: key}, MEMBERS[event.by], due_at, luck=0)
            seconds = int((due_at - before).total_seconds())
            yield from (each._replace(after_seconds=seconds + each.after_seconds) for each in effects)
        if event.writes is None and event.uses is None:
            return
        kind = MESSAGE_SENT if event.uses is None else COMMAND_USED
        traits = {TEXT: event.writes or "", CHANNEL: next(iter(self.scope.channel_names)), **self._options(event)}
        for turn in range(event.times):
            yield from self._run(kind, traits, MEMBERS[event.by], self.now, luck=(turn + 0.5) / event.times)

    def values(self, types: Types) -> dict[str, Any]:
        known = Facts(lambda _fact: Stored(), self.now, self.changed)
        return {
            f"{member.name}'s {name}": Typed(value_type, known.about(member.id).stored(name).value).or_empty
            for name, value_type in types.items()
            for member in MEMBERS.values()
        }

    def _give(self, member: Member, numbers: dict[str, int]) -> None:
        for name, number in numbers.items():
            if name == "xp":
                self.changed[facts.XP.for_account(member.id)] = number
                self.changed[facts.LEVEL.for_account(member.id)] = self.scope.curve.level_at(number)
            else:
                self.changed[facts.MEMBER_VALUE.of(name).for_account(member.id)] = Stored(number)

    def _options(self, event: CaseEvent) -> dict[str, Any]:
        options = dict.fromkeys(self.scope.command.options, "") | (event.uses or {})
        return {
            name: Mention.of(ValueType.MEMBER, MEMBERS[value].id, value) if value in MEMBERS else value
            for name, value in options.items()
        }

    def _due_after(self, start: datetime) -> Iterator[tuple[datetime, str]]:
        for card in runner.compiled(self.graph).cards.values():
            if isinstance(card, OnSchedule):
                zone, at = ZoneInfo(card.timezone or self.scope.snapshot.server.timezone), start
                for _turn in range(MAX_TIMES_DUE):
                    if (at := next_time(card.cron, zone, at)) > self.now:
                        break
                    yield at, card.key

    def _run(self, kind: str, traits: dict[str, Any], by: Member, at: datetime, *, luck: float) -> list[ExpectedEffect]:
        # A loop then finds only the members about whom something has changed.
        nobody_else = {f"{MEMBERS_FOUND}{card.id}": 0 for card in self.graph.cards}
        situation = Sample(kind, {**traits, **nobody_else, TIME: at}, self.scope.curve).situation(self.scope, who=by)
        known = replace(situation.facts, read=partial(_with_luck, situation.facts.read, luck), changed=self.changed)
        preview = Preview(self.graph, situation.event, known, self.scope.level_graphs(self.graph))
        self.changed = dict(preview.facts.changed)
        return preview.effects


def _with_luck(read: FactReader, luck: float, fact: Fact[Any]) -> Any:
    """`luck` is from 0 up to 1, and settles every draw."""
    if fact.name == facts.WEIGHTED_PICK.name:
        weights = fact.about.weights
        return next(index for index, total in enumerate(accumulate(weights)) if luck * sum(weights) < total)
    draws = {facts.DICE_ROLL.name: int(luck * 100) + 1, facts.RANDOM_FRACTION.name: luck}
    return draws[fact.name] if fact.name in draws else read(fact)
