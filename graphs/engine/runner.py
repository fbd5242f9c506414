"""Graph + event + facts → the path taken and the effects wanted. It reads and writes nothing itself, so a preview
cannot disagree with a live run. The graph must be valid."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import finalize

from graphs.document import failures
from graphs.document.command_rules import CommandRules
from graphs.document.failures import RunFailed
from graphs.document.graph import Graph
from graphs.document.values import Typed, ValueType
from graphs.engine.condition_facts import note_facts_of
from graphs.engine.inference import infer_types
from graphs.language.catalogue import Action, Branch, CardType, Condition, Loop, Trigger, load
from graphs.language.effects import Effect, Pause
from graphs.language.evaluating import value_named
from graphs.language.events import OUTSIDE_LOOPS, Event, Iteration, Notes, Situation
from graphs.language.facts import COMMAND_RULES, MAY_READ_HERE, NOTES_READINGS, SCRATCH, TYPES, Facts, Types
from graphs.language.names import member_named
from graphs.language.value_effects import Failure
from tomori.discord.events import Member

# A run is one transaction, which other servers wait for. The count starts again after a wait.
MAX_ACTIONS_A_RUN = 150
# A graph with values or loops may do more. Past these its run is undone, since half of a trade must not be done.
MAX_ACTIONS_WITH_VALUES = 600
MAX_STEPS = 3000
# For one message, join or command, with every level-up that follows from it. A run with no action counts as one.
MAX_ACTIONS_AN_EVENT = 2000
# XP causes level-ups, which may grant XP. Events further down such a chain than this do not run.
MAX_DEPTH = 5

# A card's id and an iteration's key. Each runs once.
Step = tuple[str, str]


class CardRun(NamedTuple):
    card: str
    port: str
    effects: tuple[Effect, ...] = ()
    # Why its effects are not to be performed.
    skipped: str = ""
    # For a wait: the seconds until the cards after it run.
    pause: int = 0
    iteration: Iteration = OUTSIDE_LOOPS
    # Whom its effects are about, where that is not the event's member.
    who: Member | None = None

    @property
    def step(self) -> Step:
        return self.card, self.iteration.key


class Trace(NamedTuple):
    """A run, as far as its waits."""

    path: list[CardRun]
    # As its effects leave them.
    facts: Facts
    caused: list[Event]
    notes: Notes
    # It reached its limit, and the cards that were still to come did not run.
    is_cut_off: bool = False
    # Its last card failed, so none of its effects are to be performed.
    has_failed: bool = False


class Progress(NamedTuple):
    """What the earlier parts of a run leave for the part after a wait."""

    done: Collection[Step] = ()
    scratch: Mapping[str, Typed] = {}

    def after(self, trace: Trace) -> "Progress":
        steps = {*self.done, *(ran.step for ran in trace.path)}
        return Progress(steps, self.scratch if trace.has_failed else trace.facts.scratch)


class CompiledGraph:
    """A graph's cards, ready to run."""

    def __init__(self, graph: Graph) -> None:
        self.kind, self.cards = graph.kind, {card.id: load(card) for card in graph.cards}
        self.triggers: dict[str, list[Trigger]] = {}
        for card in self.cards.values():
            if isinstance(card, Trigger):
                self.triggers.setdefault(card.event, []).append(card)
        # By card and port, the last to run first: the order in which they go on the stack.
        self.following: dict[tuple[str, str], list[str]] = {}
        for link in reversed(graph.links):
            self.following.setdefault((link.source, link.port), []).append(link.to)
        self.is_all_or_nothing = any(card.is_all_or_nothing or card.assignments() for card in self.cards.values())
        # The first words of the names that its cards read.
        self.names = _names_in(self.cards.values())
        supplied = (
            card.supplied for triggers in self.triggers.values() for card in triggers if card.types or card.own_names()
        )
        self.needs_types = self.is_all_or_nothing or any(self.names & each.keys() for each in supplied)
        self._inferred: tuple[object, Types] = None, {}

    def names_after(self, starts: Iterable[str]) -> set[str]:
        reached, waiting = set(), list(starts)
        while waiting:
            if (card_id := waiting.pop()) not in reached:
                reached.add(card_id)
                ports = self.cards[card_id].ports_of(self.cards[card_id].values)
                waiting += [each for port in ports for each in self.following.get((card_id, port), ())]
        return _names_in(self.cards[each] for each in reached)

    def types(self, facts: Facts) -> Types:
        given = facts.read(TYPES), facts[COMMAND_RULES] if self.kind == "command" else CommandRules()
        if (inferred := self._inferred)[0] != given:
            inferred = self._inferred = given, infer_types(self.cards.values(), *given)
        return inferred[1]


def _names_in(cards: Iterable[CardType]) -> set[str]:
    return {name.partition(".")[0] for card in cards for names in card.names_read.values() for name in names}


_compiled: dict[int, CompiledGraph] = {}


def compiled(graph: Graph) -> CompiledGraph:
    """Kept for as long as the graph is, since every message is held against the same one."""
    if id(graph) not in _compiled:
        _compiled[id(graph)] = CompiledGraph(graph)
        finalize(graph, _compiled.pop, id(graph), None)
    return _compiled[id(graph)]


def triggered_by(graph: Graph, event: Event) -> list[str]:
    """A trigger with a formula is among them, since only a run has the facts to tell whether it matches."""
    listening = compiled(graph).triggers.get(event.kind, ())
    return [trigger.id for trigger in listening if trigger.formulas or trigger.matches(event)]


def run(graph: Graph, event: Event, facts: Facts, triggers: list[str] | None = None) -> Trace:
    """A port's links run in order, each to its end before the next. A card runs once, or once for each item of a
    loop. A path stops at a wait."""
    return _Run(graph, event, facts, Progress()).follow(triggers or triggered_by(graph, event), OUTSIDE_LOOPS)


def resume(graph: Graph, wait: str, iteration: Iteration, event: Event, facts: Facts, progress: Progress) -> Trace:
    progress = progress._replace(scratch={**progress.scratch, **iteration.scratch})
    starts = [link.to for link in graph.links_from[wait]]
    return _Run(graph, event, facts, progress).follow(starts, iteration._replace(scratch={}))


class _Run:
    def __init__(self, graph: Graph, event: Event, facts: Facts, progress: Progress) -> None:
        self.graph, self.event, self.done = compiled(graph), event, progress.done
        self.facts = facts.about(event.member.id)
        if self.graph.needs_types:
            self.facts = self.facts.changing({SCRATCH: progress.scratch, TYPES: self.graph.types(facts)})
        self.path: dict[Step, CardRun] = {}
        self.waiting: list[tuple[str, Iteration]] = []
        self.caused: list[Event] = []
        self.notes, self.actions = Notes(readings={} if NOTES_READINGS in facts.changed else None), 0

    def follow(self, starts: Iterable[str], iteration: Iteration) -> Trace:
        self.waiting, before = [(card_id, iteration) for card_id in starts][::-1], self.facts
        while self.waiting:
            card_id, iteration = self.waiting.pop()
            if (step := (card_id, iteration.key)) in self.path or step in self.done:
                continue
            if self.actions >= MAX_ACTIONS_A_RUN and not self.graph.is_all_or_nothing:
                return Trace(list(self.path.values()), self.facts, self.caused, self.notes, is_cut_off=True)
            try:
                self._take_step(self.graph.cards[card_id], iteration)
            except RunFailed as error:
                self.path[step] = CardRun(card_id, "", (Failure(error.code, error.details),), iteration=iteration)
                return Trace(list(self.path.values()), before, [], self.notes, has_failed=True)
        return Trace(list(self.path.values()), self.facts, self.caused, self.notes)

    def _take_step(self, card: CardType, iteration: Iteration) -> None:
        situation = Situation(self.event, self.facts, card.id, iteration, self.notes)
        card = card.computed(situation)
        if isinstance(card, Trigger) and card.formulas and not card.matches(self.event):
            return
        if isinstance(card, Trigger) and (captured := self._captured_by(card)):
            if not self.facts[MAY_READ_HERE.of(card.id)]:
                return
            iteration = iteration._replace(values=captured)
        if isinstance(card, Trigger) and (own := card.own_values(self.event)):
            iteration = iteration._replace(values=own)
            situation = replace(situation, iteration=iteration)
        ran = self.path[card.id, iteration.key] = _run_card(card, situation)
        self.actions += any(not effect.is_scratch for effect in ran.effects)
        if self.actions > MAX_ACTIONS_WITH_VALUES or len(self.path) + len(self.done) > MAX_STEPS:
            raise RunFailed(failures.RUN_TOO_LONG, actions=MAX_ACTIONS_WITH_VALUES, steps=MAX_STEPS)
        if ran.effects and not ran.skipped:
            self._apply(ran.effects, situation.about(ran.who) if ran.who else situation)
        if not ran.pause:
            self._go_on(card.id, ran.port, iteration)
        if isinstance(card, Loop):
            for place, values in reversed(list(enumerate(card.iterations(situation), 1))):
                key = f"{iteration.key}/{card.id}:{place}".removeprefix("/")
                self._go_on(card.id, "each", Iteration(key, {**iteration.values, **values}))

    def _captured_by(self, trigger: Trigger) -> dict[str, Typed]:
        """Only what its cards read, so that no more of a member's message is kept during a wait."""
        if not (trigger.has_message and self.graph.names & trigger.supplied.keys()):
            return {}
        read, captured = self.graph.names_after([trigger.id]), trigger.captured(self.event)
        self.notes.has_read_the_message |= bool(read & captured.keys())
        return {name: Typed(trigger.supplied[name], each or None) for name, each in captured.items() if name in read}

    def _apply(self, effects: Sequence[Effect], situation: Situation) -> None:
        for effect in effects:
            self.caused += effect.causes(situation)
            situation = situation.with_facts(effect.apply(situation))
        self.facts = situation.facts.about(self.event.member.id)

    def _go_on(self, card_id: str, port: str, iteration: Iteration) -> None:
        self.waiting += [(following, iteration) for following in self.graph.following.get((card_id, port), ())]


def _run_card(card: CardType, situation: Situation) -> CardRun:
    iteration = situation.iteration
    if card.is_about_another and (named := value_named(card.subject, situation)).type != ValueType.MESSAGE:
        who = member_named(named.value, situation) if named.type == ValueType.MEMBER else None
        if who is None and isinstance(card, Condition):
            return CardRun(card.id, "no", iteration=iteration)
        if who is None:
            raise RunFailed(failures.NOBODY, name=card.subject)
        situation = situation.about(who)
    if isinstance(card, Branch):
        port, following = card.answer(situation)
        if situation.notes.readings is not None:
            note_facts_of(card, situation)
        return CardRun(card.id, port, tuple(following), iteration=iteration, who=situation.who)
    effects = tuple(card.effects(situation)) if isinstance(card, Action | Trigger) else ()
    skipped = next(filter(None, (effect.why_skipped(situation) for effect in effects)), "")
    pause = sum(each.seconds for each in effects if isinstance(each, Pause))
    if pause and iteration.key:
        iteration = iteration._replace(scratch=situation.facts.scratch)
    return CardRun(card.id, "next", effects, skipped, pause, iteration, situation.who)
