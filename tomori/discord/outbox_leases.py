"""The outbox's bookkeeping: which item goes next, and what became of it."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from tomori.discord import provisional_ids
from tomori.discord.models import OutboxItem
from tomori.discord.outbox import FORGOTTEN, Lane
from tomori.servers.configuration import configurations_of

State = OutboxItem.State

LEASE = timedelta(seconds=10)
# Discord remembers a nonce for "a few minutes". Past this, sending again could post a message twice.
NONCE_LIFETIME = timedelta(minutes=2)
MESSAGE_KINDS = (OutboxItem.Kind.SEND_MESSAGE, OutboxItem.Kind.SEND_DM)


def due_lanes(*, sandbox: bool) -> list[Lane]:
    due = OutboxItem.objects.filter(settled_at=None, for_sandbox=sandbox, due_at__lte=timezone.now())
    return list(due.values_list("lane", "server").distinct())


def _oldest_due(lane: str, *, sandbox: bool) -> OutboxItem | None:
    """Written out, and without a join, because every role and every message waits for it."""
    oldest = """SELECT * FROM bot_effect WHERE settled_at IS NULL AND lane = %s AND for_sandbox = %s AND due_at <= %s
    ORDER BY id LIMIT 1"""
    item = next(iter(OutboxItem.objects.raw(oldest, [lane, sandbox, timezone.now()])), None)
    if item and item.server_id and (configuration := configurations_of([item.server_id]).get(item.server_id)):
        item.server = configuration.server
    return item


def claim_next(lane: str, *, sandbox: bool) -> OutboxItem | None:
    """Take the lane's oldest item. While a dead worker's lease on it lasts, the lane waits, to keep its order."""
    while item := _oldest_due(lane, sandbox=sandbox):
        now, tried_at = timezone.now(), item.first_tried_at
        if item.lease_until and item.lease_until > now:
            return None
        if item.must_be_withheld:
            if item.take(LEASE):
                settle(item, State.WITHHELD)
            continue
        if not item.take(LEASE, state=State.SENDING, first_tried_at=tried_at or now):
            continue
        if tried_at and _could_happen_twice(item, now - tried_at):
            settle(item, State.UNKNOWN)
            continue
        # The copy keeps the time from before this try, for `put_back`.
        item.first_tried_at = tried_at
        return item
    return None


def _could_happen_twice(item: OutboxItem, since_first_try: timedelta) -> bool:
    """Starting a thread takes no nonce."""
    return item.kind == OutboxItem.Kind.START_THREAD or (
        item.kind in MESSAGE_KINDS and since_first_try > NONCE_LIFETIME
    )


def settle_as_sent(item: OutboxItem, made_id: int | None) -> None:
    if made_id and (own_id := item.payload.get("makes")):
        provisional_ids.record(int(own_id, 16), made_id)
    settle(item, State.SENT, error="", message_id=made_id or item.message_id)


def posted_message_id(effect_id: int) -> int | None:
    return OutboxItem.objects.filter(pk=effect_id).values_list("message_id", flat=True).first()


def settle(item: OutboxItem, state: str, **outcome: Any) -> None:
    item.release(state=state, settled_at=timezone.now(), **outcome | (FORGOTTEN if item.confidential else {}))


def put_back(item: OutboxItem, error: str, *, may_have_arrived: bool) -> None:
    """Releases the item for another try.

    A request that certainly changed nothing does not start the nonce's time limit.
    """
    item.release(
        state=State.PENDING, error=error, **{} if may_have_arrived else {"first_tried_at": item.first_tried_at}
    )
