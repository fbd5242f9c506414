"""What happened on a server lately, as far as it was recorded: in the run log, the member list, or by another app."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Q

from graphs.document.graph import Graph
from graphs.engine import runner
from graphs.engine.diff import filled_fields
from graphs.language import events
from graphs.language.catalogue import Trigger
from graphs.language.samples import TEXT
from graphs.models import GraphRun, GraphVersion, SavedGraph
from graphs.runtime.live import IN_GRAPH
from graphs.runtime.live_graphs import graph_in
from graphs.runtime.run_state import loaded_event_values
from tomori.core.offers import collect
from tomori.servers.models import Server

# Of the run log, the latest this many are read.
MAX_RUNS = 5000
# Each is the same event for every graph. Any other is told apart by a text that the run log does not keep.
WITHOUT_TEXT = {
    *(events.LEVEL_UP, events.MEMBER_JOINED, events.MEMBER_LEFT, events.BOOST_STARTED, events.BOOST_ENDED),
    *(events.ROLE_GAINED, events.ROLE_LOST, events.VOICE_JOINED, events.VOICE_LEFT, "wordle_solved"),
}
# Every one of these leaves a record, whether or not a graph listened for it.
ALWAYS_RECORDED = {events.LEVEL_UP, events.MEMBER_JOINED, events.BOOST_STARTED}


class PastEvent(NamedTuple):
    kind: str
    account_id: int
    at: datetime
    values: Mapping[str, Any] = {}
    channel_id: int | None = None
    message_id: int | None = None
    # Stands in for the real one: a text that the trigger which ran accepts.
    text: str = ""
    # For someone who has left.
    name: str = ""

    @property
    def identity(self) -> tuple[str, int, Any]:
        """For the kinds that have two records."""
        return self.kind, self.account_id, self.values.get("level")


class Past(NamedTuple):
    # Newest first.
    events: list[PastEvent]
    # Runs that cannot be replayed: they were anonymous, read a message, or began at a trigger that has changed since.
    left_out: int


def recorded_events(saved: SavedGraph, before: Graph, after: Graph, kinds: set[str], since: datetime) -> Past:
    server = saved.server
    wanted = Q(event__in=kinds & WITHOUT_TEXT) | Q(event__in=kinds, version__graph=saved)
    runs = list(server.graph_runs.filter(wanted, at__gte=since).order_by("-pk").defer("scratch")[:MAX_RUNS])
    # An event has a run in each graph that it matched.
    runs = list({run.key.partition(IN_GRAPH)[0]: run for run in runs if run.path}.values())
    versions = GraphVersion.objects.defer("document").in_bulk({run.version_id for run in runs})
    replayable = (_event_of(run, graph_in(versions[run.version_id]), before, after) for run in runs)
    found = [each for each in replayable if each]
    left_out, known = len(runs) - len(found), {each.identity for each in found}
    for find in (_joins_and_boosts, *collect("impact", "past_events")):
        found += [each for each in find(server, kinds, since) if each.identity not in known]
    return Past(sorted(found, key=lambda each: each.at, reverse=True), left_out)


def _event_of(run: GraphRun, as_it_ran: Graph, before: Graph, after: Graph) -> PastEvent | None:
    trigger = runner.compiled(as_it_ran).cards.get(run.path[0][0])
    if run.anonymous or not isinstance(trigger, Trigger):
        return None
    if trigger.has_message:
        now = (graph.by_id[trigger.id] for graph in (before, after) if trigger.id in graph.by_id)
        if run.confidential or any(filled_fields(each) != filled_fields(as_it_ran.by_id[trigger.id]) for each in now):
            return None
    text, values = trigger.boundaries().get(TEXT, [""])[0], loaded_event_values(run.values)
    return PastEvent(run.event, run.account_id, run.at, values, run.channel_id, run.message_id, text, run.member_name)


def _joins_and_boosts(server: Server, kinds: set[str], since: datetime) -> Iterator[PastEvent]:
    for kind, column in ((events.MEMBER_JOINED, "joined_at"), (events.BOOST_STARTED, "boosting_since")):
        if kind in kinds:
            recent = server.members.filter(Q(**{f"{column}__gte": since}), is_bot=False, pending=False)
            yield from (PastEvent(kind, *row) for row in recent.values_list("account_id", column))
