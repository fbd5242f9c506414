"""The outbox's bookkeeping: which effect goes next, and what became of it."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from tomori.discord.models import Effect
from tomori.discord.outbox import FORGOTTEN

State = Effect.State

LEASE = timedelta(seconds=10)
# Discord remembers a nonce for "a few minutes". Past this, sending again could post a message twice.
NONCE_LIFETIME = timedelta(minutes=2)
MESSAGE_KINDS = (Effect.Kind.SEND_MESSAGE, Effect.Kind.SEND_DM)


def _due(*, sandbox: bool) -> QuerySet[Effect]:
    return Effect.objects.filter(settled_at=None, for_sandbox=sandbox, due_at__lte=timezone.now())


def due_lanes(*, sandbox: bool) -> list[tuple[str, int | None]]:
    """Each with its server."""
    return list(_due(sandbox=sandbox).values_list("lane", "server").distinct())


def claim_next(lane: str, *, sandbox: bool) -> Effect | None:
    """Take the lane's oldest effect. While a dead worker's lease on it lasts, the lane waits, to keep its order."""
    while effect := _due(sandbox=sandbox).filter(lane=lane).order_by("pk").first():
        now, tried_at = timezone.now(), effect.first_tried_at
        if effect.lease_until and effect.lease_until > now:
            return None
        if not effect.take(LEASE, state=State.SENDING, first_tried_at=tried_at or now):
            continue
        if effect.kind in MESSAGE_KINDS and tried_at and now - tried_at > NONCE_LIFETIME:
            settle(effect, State.UNKNOWN)
            continue
        # The copy keeps the time from before this try, for `put_back`.
        effect.first_tried_at = tried_at
        return effect
    return None


def posted_message_id(effect_id: int) -> int | None:
    return Effect.objects.filter(pk=effect_id).values_list("message_id", flat=True).first()


def settle(effect: Effect, state: str, **outcome: Any) -> None:
    effect.release(state=state, settled_at=timezone.now(), **outcome | (FORGOTTEN if effect.confidential else {}))


def put_back(effect: Effect, error: str, *, may_have_arrived: bool) -> None:
    """For another try. A request that surely changed nothing does not start the nonce's clock."""
    effect.release(
        state=State.PENDING, error=error, **{} if may_have_arrived else {"first_tried_at": effect.first_tried_at}
    )
