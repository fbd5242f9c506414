"""Runs real events through a server's graphs, inside the transaction that caused them.

A server gets one short turn there. What is left goes to its backlog, which `take_turn` works through.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from graphs.document.failures import failure_in_words
from graphs.engine import runner
from graphs.language import skipping
from graphs.language.effects import Effect
from graphs.language.events import COMMAND_USED, Event
from graphs.models import Backlog, GraphRun, GraphVersion, SavedGraph
from graphs.runtime import runs
from graphs.runtime.backlog import Chain, Start, as_row, chain_in, members_in_backlog
from graphs.runtime.listening import triggered
from graphs.runtime.live_graphs import graph_in, live_version
from graphs.runtime.runs import Keyed, Performed
from tomori.discord.events import Member
from tomori.servers.configuration import Configuration, lock_server
from tomori.servers.models import Server

# A turn ends with the run that reaches this many actions.
ACTIONS_A_TURN = 50
# Between an event's key and a graph's id, in the key of that graph's run.
IN_GRAPH = "@"


class Heard(NamedTuple):
    configuration: Configuration
    key: str
    event: Event


def fire_in_servers(heard: Iterable[Heard]) -> None:
    """An event that matches no trigger takes no lock."""
    by_server: dict[Server, list[Keyed]] = {}
    for configuration, key, event in heard:
        if triggered(configuration, event):
            by_server.setdefault(configuration.server, []).append((key, event))
    for server, events in by_server.items():
        fire(server, events)


@transaction.atomic(savepoint=False)
def fire(
    server: Server, events: Iterable[Keyed], *, depth: int = 0, caused_by: str = "", at: datetime | None = None
) -> None:
    """Run each event in order, and those that it causes. An event's key makes a replay of it do nothing."""
    if not (events := list(events)):
        return
    configuration, at = lock_server(server.pk), at or timezone.now()
    chains: dict[tuple[str, int], Chain] = {}
    for key, event in events:
        for version, start in _starts(configuration, key, event, depth, at):
            chains.setdefault((caused_by or event.cause or key, event.member.id), Chain(event.member)).add(
                version, start
            )
    if not chains:
        return
    # A member's levels must not overtake those that are still waiting.
    behind = members_in_backlog(server, {chain.member.id for chain in chains.values()})
    turn = ACTIONS_A_TURN
    for chain in chains.values():
        if chain.member.id not in behind:
            turn = _advance(configuration, chain, turn)
    Backlog.objects.bulk_create(as_row(chain, server) for chain in chains.values() if chain.starts)


def _starts(
    configuration: Configuration, key: str, event: Event, depth: int, at: datetime
) -> Iterator[tuple[GraphVersion, Start]]:
    for version, triggers in triggered(configuration, event):
        own_key = key if version.graph.is_first else f"{key}{IN_GRAPH}{version.graph_id}"
        yield version, Start(own_key, event, triggers, depth, at)


@transaction.atomic
def take_turn(server_id: int) -> None:
    """Go on with a server's backlog, oldest first. Each run keeps the version that was live when its event came."""
    configuration = lock_server(server_id)
    oldest = Backlog.objects.filter(server_id=server_id, held=False).order_by("pk").select_related("server")
    turn = ACTIONS_A_TURN
    while turn > 0 and (row := oldest.first()):
        chain = chain_in(row)
        if row.server.team_id:
            turn = _advance(configuration, chain, turn)
        if chain.starts and row.server.team_id:
            rest = as_row(chain, row.server)
            oldest.filter(pk=row.pk).update(starts=rest.starts, versions=rest.versions, actions_left=rest.actions_left)
        else:
            row.delete()


def _advance(configuration: Configuration, chain: Chain, turn: int) -> int:
    """Returns what is left of the turn."""
    while chain.starts and turn > 0:
        version, start = chain.starts.popleft()
        done = runs.start(configuration, version, start)
        cost = max(done.actions, 1)
        turn, chain.actions_left = turn - cost, chain.actions_left - cost
        for key, event in done.caused:
            for each in _starts(configuration, key, event, start.depth + 1, start.at):
                chain.add(*each)
        if chain.starts and chain.actions_left <= 0:
            GraphRun.objects.filter(pk=done.run.pk if done.run else 0).update(
                reached_limit=True, failed_at=timezone.now()
            )
            chain.starts = deque()
    return turn


@dataclass(frozen=True)
class InteractionResult:
    """`notes` correct the answers. Where `is_refused`, a card could not work and nothing was done.

    `failure` then says why, if that was not for a role or a channel.
    """

    answers: Sequence[Effect] = ()
    notes: Sequence[str] = ()
    is_refused: bool = False
    failure: str = ""
    version: GraphVersion | None = None
    # It was refused because of shadow mode.
    is_withheld: bool = False


def run_in(
    configuration: Configuration, version: GraphVersion, key: str, event: Event, *, anonymous: bool = False
) -> Performed:
    """Run an event that is for this one graph, at once. The caller holds the server's lock."""
    start = Start(key, event, runner.triggered_by(graph_in(version), event), 0, timezone.now())
    done = runs.start(configuration, version, start, anonymous=anonymous)
    fire(configuration.server, done.caused, depth=1, caused_by=key, at=start.at)
    return done


def run_interaction(
    configuration: Configuration, version: GraphVersion, key: str, event: Event, *, anonymous: bool = False
) -> InteractionResult:
    """The caller sends the answers. `key` is unique to that interaction: a replay does nothing and has no answer."""
    done = run_in(configuration, version, key, event, anonymous=anonymous)
    failure = failure_in_words(done.failure.code, done.failure.about) if done.failure else ""
    return InteractionResult(done.answers, _corrections(done), done.is_refused, failure, version, done.is_withheld)


@transaction.atomic
def run_command(
    saved: SavedGraph,
    key: str,
    member: Member,
    options: Mapping[str, Any],
    *,
    channel_id: int | None,
    anonymous: bool = False,
) -> InteractionResult:
    """`options` are values or a `Member`, and one that was left out reads as empty."""
    configuration, version = lock_server(saved.server_id), live_version(saved)
    if version is None:
        return InteractionResult()
    event = Event(COMMAND_USED, member, dict.fromkeys(saved.variables, "") | dict(options), channel_id)
    return run_interaction(configuration, version, key, event, anonymous=anonymous)


def _corrections(done: Performed) -> list[str]:
    """The replies may say that a message was sent."""
    notes = {
        (skipping.OPTED_OUT, False): _("No DM was sent, because you turned them off. `/personal dms` turns them on."),
        (skipping.OPTED_OUT, True): _("No DM was sent, because they turned them off."),
        (skipping.EMPTY, False): _("A message was not sent, because its text was empty."),
        (skipping.EMPTY, True): _("A message was not sent, because its text was empty."),
    }
    return [note for reason, note in notes.items() if reason in done.skipped]
