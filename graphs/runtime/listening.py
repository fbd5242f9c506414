"""Which of a server's live graphs listen for each kind of event. It is read once per change."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from django.db.models import F, Q

from graphs.engine import runner
from graphs.language.events import Event
from graphs.language.facts import COMMAND_RULES
from graphs.models import GraphVersion, SavedGraph
from graphs.runtime.fact_loading import LiveFacts
from graphs.runtime.versions import graph_in
from tomori.servers.configuration import Configuration, configuration_of, configurations_of
from tomori.servers.models import Server


class InAServer(Protocol):
    @property
    def server_id(self) -> int | None: ...


T = TypeVar("T", bound=InAServer)


def versions_by_event(server: Server) -> dict[str, list[GraphVersion]]:
    """For `Configuration.get`. In the order in which they run, without those that are switched off."""
    found: dict[str, list[GraphVersion]] = {}
    live = GraphVersion.objects.filter(graph__server=server, number=F("graph__version"), graph__enabled=True)
    listening = live.filter(Q(graph__kind=SavedGraph.Kind.REWARD) | Q(listens_to_events=True))
    in_order = listening.select_related("graph").defer("document").order_by("-graph__kind", "-graph__is_first", "graph")
    for version in in_order if server.team_id else ():
        if is_switched_on(configuration_of(server.pk), version.graph):
            for kind in runner.compiled(graph_in(version)).triggers:
                found.setdefault(kind, []).append(version)
    return found


def is_switched_on(configuration: Configuration, saved: SavedGraph) -> bool:
    return LiveFacts(configuration, graph_id=saved.pk)(COMMAND_RULES).enabled if saved.is_command else saved.enabled


def heard(things: Iterable[T], *kinds: str) -> Iterator[tuple[Configuration, T]]:
    """Those in a server where a graph listens for one of these kinds of event, each with that server."""
    things = list(things)
    configurations = configurations_of({each.server_id for each in things if each.server_id})
    listening = {pk: each for pk, each in configurations.items() if each.get(versions_by_event).keys() & kinds}
    for thing in things if listening else ():
        if configuration := listening.get(thing.server_id or 0):
            yield configuration, thing


def triggered(configuration: Configuration, event: Event) -> list[tuple[GraphVersion, list[str]]]:
    """The versions in which this event matches a trigger, each with those triggers."""
    versions = configuration.get(versions_by_event).get(event.kind, ())
    return [(version, triggers) for version in versions if (triggers := runner.triggered_by(graph_in(version), event))]
