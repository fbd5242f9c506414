"""The runs that one event still has to cause, and how they are stored while they wait for their server's turn."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from graphs.engine.runner import MAX_ACTIONS_AN_EVENT
from graphs.language.events import Event
from graphs.models import Backlog, GraphVersion
from graphs.runtime.run_state import loaded_event_values, stored_event_values, with_speakers_name
from tomori.core import bulk
from tomori.discord.events import Member
from tomori.servers.models import Server


class Start(NamedTuple):
    key: str
    event: Event
    triggers: list[str]
    depth: int
    # Its timers count from here, however late it runs.
    at: datetime


@dataclass
class Chain:
    """The runs that one cause brings one member in all graphs, and those that follow from them, in order."""

    member: Member
    starts: deque[tuple[GraphVersion, Start]] = field(default_factory=deque)
    actions_left: int = MAX_ACTIONS_AN_EVENT

    def add(self, version: GraphVersion, start: Start) -> None:
        # One more than could run is kept, which shows that the chain was cut short.
        if len(self.starts) <= max(self.actions_left, 0):
            self.starts.append((version, start))


def as_row(chain: Chain, server: Server) -> Backlog:
    return Backlog(
        server=server,
        account_id=chain.member.id,
        member_name=chain.member.name,
        actions_left=chain.actions_left,
        starts=[_stored(start, chain.member) for _version, start in chain.starts],
        versions=[version.pk for version, _start in chain.starts],
    )


def _stored(start: Start, member: Member) -> list[Any]:
    """One whose event is about another member, whom a card gave XP, ends with their id. One about a message ends with
    what the message holds."""
    key, event, triggers, depth, at = start
    row = [
        key,
        triggers,
        depth,
        event.kind,
        stored_event_values(event),
        event.channel_id,
        event.message_id,
        at.isoformat(),
    ]
    if event.text or event.attachments:
        return [*row, {"text": event.text, "attachments": event.attachments}]
    return row if event.member.id == member.id else [*row, event.member.id]


def chain_in(row: Backlog) -> Chain:
    """With the members' roles as they are now, and without the runs of graphs that have been deleted."""

    @cache
    def member(account_id: int = row.account_id) -> Member:
        mirrored = row.server.members.filter(account_id=account_id).first()
        name = row.member_name if account_id == row.account_id else ""
        return Member.from_row(mirrored) if mirrored else Member(account_id, name=name)

    def start(stored: list[Any]) -> Start:
        key, triggers, depth, kind, values, channel_id, message_id, at, *other = stored
        message: Any = other.pop() if other and isinstance(other[0], dict) else {"text": "", "attachments": []}
        event = Event(kind, member(*other), loaded_event_values(values), channel_id, message_id, message["text"])
        event = with_speakers_name(replace(event, attachments=tuple(message["attachments"])))
        return Start(key, event, triggers, depth, datetime.fromisoformat(at))

    versions = GraphVersion.objects.filter(graph__server=row.server_id).defer("document").in_bulk(set(row.versions))
    starts = ((versions[pk], start(each)) for pk, each in zip(row.versions, row.starts, strict=True) if pk in versions)
    return Chain(member(), deque(starts), row.actions_left)


def members_in_backlog(server: Server, account_ids: Collection[int]) -> set[int]:
    """Written out, because every level-up asks."""
    rows = f"graphs_backlog WHERE server_id = %s AND account_id IN (SELECT id FROM {bulk.given('id')})"
    return {each for (each,) in bulk.select("account_id", rows, server.pk, bulk.packed(zip(account_ids)))}
