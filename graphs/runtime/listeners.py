"""Discord's events, turned into those that triggers listen for."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from graphs.document.graph import Graph
from graphs.engine import runner
from graphs.language.events import BOOST_STARTED, MEMBER_JOINED, MESSAGE_SENT, Event
from graphs.runtime.live import fire
from graphs.runtime.runs import Keyed
from graphs.runtime.versions import graph_in, live_reward_version
from tomori.discord.events import Member, MemberChanged, MemberJoined, Message
from tomori.discord.inbox import listens_to
from tomori.servers.configuration import configurations_of
from tomori.servers.models import Server


@listens_to(Message)
def match_messages(messages: list[Message]) -> None:
    """Only memory is read, unless a message matches."""
    configurations = configurations_of({each.server_id for each in messages if each.server_id})
    listening = {pk: graph for pk, each in configurations.items() if (graph := each.get(_graph_that_hears_messages))}
    matched = []
    for message in messages if listening else ():
        if message.server_id and message.server_id in listening and message.is_from_person:
            event = Event(MESSAGE_SENT, message.author, {}, message.channel_id, message.id, message.content)
            if runner.triggered_by(listening[message.server_id], event):
                matched.append((message.server_id, (f"message:{message.id}", event)))
    _fire_by_server(matched)


def _graph_that_hears_messages(server: Server) -> Graph | None:
    version = live_reward_version(server)
    return graph_in(version) if version and MESSAGE_SENT in runner.compiled(graph_in(version)).triggers else None


@listens_to(MemberJoined)
def welcome(joins: list[MemberJoined]) -> None:
    """A role given during membership screening would let them skip it, so they count as joined only after it."""
    _fire_by_server(
        (join.server_id, _keyed(MEMBER_JOINED, join.member, join.member.joined_at))
        for join in joins
        if not join.member.pending and not join.member.is_bot
    )


@listens_to(MemberChanged)
def notice_changes(changes: list[MemberChanged]) -> None:
    events = []
    for change in changes:
        before, member = change.before, change.member
        if before and before.pending and not member.pending:
            events.append((change.server_id, _keyed(MEMBER_JOINED, member, member.joined_at)))
        if before and member.boosting_since and not before.boosting_since:
            events.append((change.server_id, _keyed(BOOST_STARTED, member, member.boosting_since)))
    _fire_by_server(events)


def _keyed(kind: str, member: Member, at: datetime | None) -> Keyed:
    return f"{kind}:{member.id}:{at.timestamp() if at else ''}", Event(kind, member)


def _fire_by_server(events: Iterable[tuple[int, Keyed]]) -> None:
    by_server = defaultdict(list)
    for server_id, event in events:
        by_server[server_id].append(event)
    for server_id, configuration in configurations_of(by_server).items():
        fire(configuration.server, by_server[server_id])
