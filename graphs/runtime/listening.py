"""Which of a server's live graphs listen for each kind of event. It is read once per change."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from graphs.engine import runner
from graphs.language.events import MESSAGE_SENT, Event
from graphs.language.facts import COMMAND_RULES
from graphs.models import GraphVersion, SavedGraph
from graphs.runtime.fact_loading import LiveFacts
from graphs.runtime.live_graphs import graph_in, live_versions
from graphs.runtime.message_filter import MessageFilter
from tomori.servers.configuration import Configuration, configuration_of, configurations_of
from tomori.servers.models import Server


class InAServer(Protocol):
    @property
    def server_id(self) -> int | None: ...


T = TypeVar("T", bound=InAServer)


def versions_by_event(server: Server) -> dict[str, list[GraphVersion]]:
    """For `Configuration.get`. In the order in which they run, without those that are switched off."""
    found: dict[str, list[GraphVersion]] = {}
    configuration = configuration_of(server.pk)
    for version in configuration.get(live_versions) if server.team_id else ():
        if (version.listens_to_events or not version.graph.is_command) and is_switched_on(configuration, version.graph):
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
    if event.kind == MESSAGE_SENT and not configuration.get(_message_filter).may_match(event):
        return []
    versions = configuration.get(versions_by_event).get(event.kind, ())
    return [(version, triggers) for version in versions if (triggers := runner.triggered_by(graph_in(version), event))]


def _message_filter(server: Server) -> MessageFilter:
    versions = configuration_of(server.pk).get(versions_by_event).get(MESSAGE_SENT, ())
    return MessageFilter(
        each for version in versions for each in runner.compiled(graph_in(version)).triggers[MESSAGE_SENT]
    )
