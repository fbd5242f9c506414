"""The events that are about what happens to a member: joining, leaving, boosts, roles and voice."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from django.utils import timezone

from graphs.document.values import Mention, ValueType
from graphs.engine.runner import MAX_DEPTH
from graphs.language import events
from graphs.language.events import Event
from graphs.models import RunEffect
from graphs.runtime.listening import triggered
from graphs.runtime.live import Heard, fire
from tomori.discord.events import Member, MemberChanged, MemberJoined, MemberLeft, VoiceMoved
from tomori.discord.models import OutboxItem
from tomori.servers.configuration import Configuration
from tomori.servers.snapshot import parents_of, roles_in

# Discord tells of a role that the bot changed well within this.
ECHO_EXPECTED_FOR = timedelta(minutes=10)
# A role that a run changes later than this, after a wait or when its time is up, begins a new chain.
CHAIN_ENDS_AFTER = timedelta(hours=1)
SYNC_LANE = "sync:"


def _about(configuration: Configuration, kind: str, member: Member, at: datetime | None) -> Heard:
    return Heard(configuration, f"{kind}:{member.id}:{at.timestamp() if at else ''}", Event(kind, member))


def of_joins(joins: Iterable[tuple[Configuration, MemberJoined]]) -> Iterator[Heard]:
    """A role given during membership screening would let them skip it, so they count as joined only after it."""
    for configuration, join in joins:
        if not join.member.pending and not join.member.is_bot:
            yield _about(configuration, events.MEMBER_JOINED, join.member, join.member.joined_at)


def of_departures(departures: Iterable[tuple[Configuration, MemberLeft]]) -> Iterator[Heard]:
    """Someone whom the mirror does not hold has been heard to leave already."""
    for configuration, left in departures:
        if left.member.joined_at and not left.member.pending and not left.member.is_bot:
            yield _about(configuration, events.MEMBER_LEFT, left.member, left.member.joined_at)


def of_changes(changes: Iterable[tuple[Configuration, MemberChanged]]) -> Iterator[Heard]:
    for configuration, change in changes:
        before, member = change.before, change.member
        if before and before.pending and not member.pending:
            yield _about(configuration, events.MEMBER_JOINED, member, member.joined_at)
        if before and member.boosting_since and not before.boosting_since:
            yield _about(configuration, events.BOOST_STARTED, member, member.boosting_since)
        if before and before.boosting_since and not member.boosting_since:
            yield _about(configuration, events.BOOST_ENDED, member, before.boosting_since)


def of_moves(moves: Iterable[tuple[Configuration, VoiceMoved]]) -> Iterator[Heard]:
    for configuration, move in moves:
        for kind, channel_id in ((events.VOICE_LEFT, move.before), (events.VOICE_JOINED, move.after)):
            if channel_id and not move.member.is_bot:
                event = Event(kind, move.member, {}, channel_id, parents=parents_of(channel_id, configuration))
                yield Heard(configuration, f"{kind}:{move.member.id}:{move.received_at.timestamp()}", event)


def fire_role_changes(configuration: Configuration, change: MemberChanged) -> None:
    """A role that Discord has deleted goes from its holders without an event, so it is not lost at their next one."""
    if change.before is None or change.member.is_bot:
        return
    before, after, roles = set(change.before.role_ids), set(change.member.role_ids), roles_in(configuration)
    for kind, role_ids in ((events.ROLE_LOST, before - after), (events.ROLE_GAINED, after - before)):
        for role in (roles[each] for each in sorted(role_ids) if each in roles and not roles[each].deleted):
            event = Event(kind, change.member, {"role": Mention.of(ValueType.ROLE, role.pk, f"@{role.name}")})
            if triggered(configuration, event) and (depth := _depth_of(event, configuration)) is not None:
                key = f"{kind}:{change.member.id}:{role.pk}:{change.received_at.timestamp()}"
                fire(configuration.server, [(key, event)], depth=depth)


def _depth_of(event: Event, configuration: Configuration) -> int | None:
    """A role that a run changed goes on with that run's chain, so that roles which give roles come to an end.

    None where it starts no run: at the end of such a chain, and for Sync roles, which announces nothing.
    """
    kind = OutboxItem.Kind.ADD_ROLE if event.kind == events.ROLE_GAINED else OutboxItem.Kind.REMOVE_ROLE
    ours = OutboxItem.objects.filter(
        account_id=event.member.id,
        server=configuration.server.pk,
        kind=kind,
        first_tried_at__gt=timezone.now() - ECHO_EXPECTED_FOR,
    )
    role = str(event.values["role"].id)
    item = next((each for each in ours.order_by("-pk") if each.payload.get("role") == role), None)
    if item and item.lane.startswith(SYNC_LANE):
        return None
    cause = item and RunEffect.objects.filter(delivery=item).select_related("run").first()
    if not (item and cause) or item.created_at - cause.run.at > CHAIN_ENDS_AFTER:
        return 0
    if cause.run.depth < MAX_DEPTH:
        return cause.run.depth + 1
    # Only the first echo is ours. A moderator who then does the same by hand begins a new chain.
    return None if RunEffect.objects.filter(pk=cause.pk, ended_chain=False).update(ended_chain=True) else 0
