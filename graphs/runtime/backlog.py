"""The runs that one event still has to cause, and how they are stored while they wait for their server's turn."""

from collections import deque
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from graphs.engine.runner import MAX_ACTIONS_AN_EVENT
from graphs.language.events import Event, Mention
from graphs.models import Backlog, GraphVersion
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
    """One member's runs that have one cause, in order."""

    member: Member
    starts: deque[Start] = field(default_factory=deque)
    actions_left: int = MAX_ACTIONS_AN_EVENT

    def add(self, start: Start) -> None:
        # One more than could run is kept, which shows that the chain was cut short.
        if len(self.starts) <= max(self.actions_left, 0):
            self.starts.append(start)


def as_row(chain: Chain, server: Server, version: GraphVersion) -> Backlog:
    return Backlog(
        server=server,
        version=version,
        account_id=chain.member.id,
        member_name=chain.member.name,
        actions_left=chain.actions_left,
        starts=[
            [key, triggers, depth, event.kind, stored_values(event), event.channel_id, event.message_id, at.isoformat()]
            for key, event, triggers, depth, at in chain.starts
        ],
    )


def chain_in(row: Backlog) -> Chain:
    """With the member's roles as they are now."""
    mirrored = row.server.members.filter(account_id=row.account_id).first()
    member = Member.from_row(mirrored) if mirrored else Member(row.account_id, name=row.member_name)
    starts = (
        Start(
            key,
            Event(kind, member, loaded_values(values), channel_id, message_id),
            triggers,
            depth,
            datetime.fromisoformat(at),
        )
        for key, triggers, depth, kind, values, channel_id, message_id, at in row.starts
    )
    return Chain(member, deque(starts), row.actions_left)


def stored_values(event: Event) -> dict[str, Any]:
    def storable(value: Any) -> Any:
        value = Mention(f"<@{value.id}>", value.name) if isinstance(value, Member) else value
        return asdict(value) if isinstance(value, Mention) else value

    return {name: storable(value) for name, value in event.values.items()}


def loaded_values(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: Mention(**value) if isinstance(value, dict) else value for name, value in stored.items()}
