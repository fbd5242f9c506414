"""The outbox's bookkeeping: which effect goes next, and what became of it."""

from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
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


def due_lanes(*, sandbox: bool) -> list[str]:
    return list(_due(sandbox=sandbox).values_list("lane", flat=True).distinct())


def claim_next(lane: str, *, sandbox: bool) -> Effect | None:
    """Take the lane's oldest effect. While a dead worker's lease on it lasts, the lane waits, to keep its order."""
    while effect := _due(sandbox=sandbox).filter(lane=lane).order_by("pk").first():
        now = timezone.now()
        if effect.state == State.SENDING and effect.leased_until and effect.leased_until > now:
            return None
        if effect.kind in MESSAGE_KINDS and effect.first_tried_at and now - effect.first_tried_at > NONCE_LIFETIME:
            settle(effect, State.UNKNOWN)
            continue
        claim = {
            "state": State.SENDING,
            "attempts": effect.attempts + 1,
            "leased_until": now + LEASE,
            "first_tried_at": effect.first_tried_at or now,
        }
        if _unchanged(effect).update(**claim):
            for name, value in claim.items():
                setattr(effect, name, value)
            return effect
    return None


def posted_message_id(effect_id: int) -> int | None:
    return Effect.objects.filter(pk=effect_id).values_list("message_id", flat=True).first()


def settle(effect: Effect, state: str, **outcome: Any) -> None:
    _unchanged(effect).update(
        state=state, settled_at=timezone.now(), **outcome | (FORGOTTEN if effect.confidential else {})
    )


def put_back(effect: Effect, error: str, *, may_have_arrived: bool) -> None:
    """For another try. A first request that surely changed nothing does not start the nonce's clock."""
    surely_unsent = not may_have_arrived and effect.leased_until == (effect.first_tried_at or timezone.now()) + LEASE
    _unchanged(effect).update(
        state=State.PENDING, error=error, first_tried_at=None if surely_unsent else effect.first_tried_at
    )


def _unchanged(effect: Effect) -> QuerySet[Effect]:
    return Effect.objects.filter(Q(pk=effect.pk), attempts=effect.attempts, settled_at=None)
