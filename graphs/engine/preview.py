"""All that one event leads to, through its waits and the level-ups that it causes, if nothing else happens."""

import heapq
import itertools
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from graphs.document.graph import Graph
from graphs.engine import runner
from graphs.engine.planning import Plan, plan_after_wait, plan_run
from graphs.engine.runner import CardRun, Progress, Step
from graphs.language import skipping
from graphs.language.effects import Effect, MarkPassed, Pause
from graphs.language.events import INTERACTIONS, Event
from graphs.language.facts import Facts


class ExpectedEffect(NamedTuple):
    effect: Effect
    after_seconds: int = 0
    skipped: str = ""
    # The level whose reward it is, where the event's XP caused that level-up.
    at_level: int = 0
    # The name of the member whom it is about, where that is not the event's member.
    who: str = ""


@dataclass
class PreviewedRun:
    graph: Graph
    event: Event
    depth: int
    path: list[CardRun] = field(default_factory=list)
    progress: Progress = field(default_factory=Progress)


class Preview:
    """`level_graphs` are those that a level-up runs, in order.

    With `stops_at_waits`, the caller ends each wait, and may change `facts` in between.
    """

    def __init__(
        self, graph: Graph, event: Event, facts: Facts, level_graphs: Sequence[Graph], *, stops_at_waits: bool = False
    ) -> None:
        self.facts, self.level_graphs, self.seconds, self._started_at = facts, level_graphs, 0, facts.now
        # The event's own run comes first.
        self.runs = [first := PreviewedRun(graph, event, depth=0)]
        # What the member or the server would notice, in order.
        self.effects: list[ExpectedEffect] = []
        # By step, why the effects of the event's own run are left out.
        self.skipped: dict[Step, str] = {}
        # For each comparison of that run, how far apart its two sides were.
        self.gaps: dict[tuple[Step, int], float] = {}
        self.is_cut_off = False
        self._waits: list[tuple[int, int, PreviewedRun, CardRun]] = []
        self._order = itertools.count()
        plan = plan_run(graph, event, facts)
        self._follow(first, plan, spent=0 if event.kind in INTERACTIONS else max(len(plan.effects), 1))
        if stops_at_waits:
            return
        while self._waits and len(self.effects) <= runner.MAX_ACTIONS_AN_EVENT:
            self.end_next_wait()
        self.is_cut_off |= bool(self._waits)

    @property
    def next_wait_ends_at(self) -> datetime | None:
        return self._started_at + timedelta(seconds=self._waits[0][0]) if self._waits else None

    def end_next_wait(self) -> None:
        self.seconds, _order, run, wait = heapq.heappop(self._waits)
        later = self.facts.at(self._started_at + timedelta(seconds=self.seconds))
        plan = plan_after_wait(run.graph, wait.card, wait.iteration, run.event, later, run.progress)
        self._follow(run, plan, spent=0)

    @property
    def path(self) -> list[CardRun]:
        return self.runs[0].path

    def _follow(self, run: PreviewedRun, plan: Plan, *, spent: int) -> None:
        """The events that a run causes take their turns after it, as they do live."""
        waiting = deque(self._note(run, plan))
        while waiting and spent < runner.MAX_ACTIONS_AN_EVENT:
            self.runs.append(caused := waiting.popleft())
            plan = plan_run(caused.graph, caused.event, self.facts)
            waiting += self._note(caused, plan)
            spent += max(len(plan.effects), 1)
        self.is_cut_off |= bool(waiting)

    def _note(self, run: PreviewedRun, plan: Plan) -> list[PreviewedRun]:
        """Returns the runs that it causes."""
        trace, at_level = plan.trace, run.event.values["level"] if run.depth else 0
        self.facts = trace.facts
        self.is_cut_off |= trace.is_cut_off
        run.path += trace.path
        run.progress = run.progress.after(trace) if plan.waits or self._waits else run.progress
        if not run.depth:
            self.skipped |= {each.ran.step: each.skipped for each in plan.effects}
            self.gaps |= {(step, at): gap for step, gaps in trace.notes.gaps.items() for at, gap in enumerate(gaps)}
        own = self.runs[0].event.member
        self.effects += [
            ExpectedEffect(each.effect, self.seconds, each.skipped, at_level, "" if who.id == own.id else who.name)
            for each in plan.effects
            if not isinstance(each.effect, Pause | MarkPassed) and each.skipped != skipping.UNDONE
            if (who := each.ran.who or run.event.member)
        ]
        for wait in plan.waits:
            heapq.heappush(self._waits, (self.seconds + wait.pause, next(self._order), run, wait))
        events = trace.caused if run.depth < runner.MAX_DEPTH else []
        return [
            PreviewedRun(graph, each, run.depth + 1)
            for each in events
            for graph in self.level_graphs
            if runner.triggered_by(graph, each)
        ]
