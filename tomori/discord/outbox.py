"""The one way to write to Discord. Call these inside the transaction that causes the effect."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypedDict, Unpack

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tomori.discord.events import Payload
from tomori.discord.models import Effect
from tomori.live import send_to_group
from tomori.servers.models import Server

BOT_GROUP = "bot"
# What a confidential effect loses once it is settled.
FORGOTTEN: dict[str, Any] = {"payload": {}, "account_id": None, "message_id": None}

# Set by the bot worker, where it runs in this process.
wake_local_bot: list[Callable[[], None]] = []


class Options(TypedDict, total=False):
    due_at: datetime
    lane: str


def add_role(
    key: str, server: Server, account_id: int, role_id: int, *, reason: str, **options: Unpack[Options]
) -> Effect:
    options.setdefault("lane", f"roles:{server.pk}")
    return _store(key, Effect.Kind.ADD_ROLE, server, account_id, {"role": str(role_id), "reason": reason}, options)


def remove_role(
    key: str, server: Server, account_id: int, role_id: int, *, reason: str, **options: Unpack[Options]
) -> Effect:
    options.setdefault("lane", f"roles:{server.pk}")
    return _store(key, Effect.Kind.REMOVE_ROLE, server, account_id, {"role": str(role_id), "reason": reason}, options)


def send_message(
    key: str,
    server: Server | None,
    channel_id: int,
    body: Payload,
    *,
    about: int | None = None,
    **options: Unpack[Options],
) -> Effect:
    """`body` comes from `message_body`. `about` is the account whose erasure should take this row with it."""
    options.setdefault("lane", f"channel:{channel_id}")
    return _store(key, Effect.Kind.SEND_MESSAGE, server, about, {"channel": str(channel_id), "body": body}, options)


def send_dm(key: str, server: Server, account_id: int, body: Payload, **options: Unpack[Options]) -> Effect:
    options.setdefault("lane", f"dms:{server.pk}")
    return _store(key, Effect.Kind.SEND_DM, server, account_id, {"body": body}, options)


def delete_message(sent: Effect) -> Effect:
    """Delete what an earlier effect posts. It joins that effect's lane, so the message's id is known by its turn."""
    payload = {"channel": sent.lane.removeprefix("channel:"), "effect": sent.pk}
    return _store(
        f"delete:{sent.key}", Effect.Kind.DELETE_MESSAGE, sent.server, sent.account_id, payload, {"lane": sent.lane}
    )


def set_commands(key: str, server: Server, commands: list[Payload]) -> Effect:
    """Replace all of a server's own slash commands."""
    return _store(
        key, Effect.Kind.SET_COMMANDS, server, None, {"commands": commands}, {"lane": f"commands:{server.pk}"}
    )


def make_confidential(effects: QuerySet[Effect]) -> None:
    effects.update(confidential=True)
    forget_confidential(effects)


def forget_confidential(effects: QuerySet[Effect]) -> None:
    effects.filter(confidential=True, settled_at__isnull=False).exclude(state=Effect.State.HELD).update(**FORGOTTEN)


def cancel(effects: QuerySet[Effect]) -> int:
    """Cancel those that were never tried, and return how many that was."""
    untried = effects.filter(state=Effect.State.PENDING, attempts=0)
    return untried.update(state=Effect.State.CANCELLED, settled_at=timezone.now())


def retry(effects: QuerySet[Effect]) -> None:
    """Send those that Discord refused again."""
    refused = effects.filter(state=Effect.State.FAILED)
    refused.update(state=Effect.State.PENDING, settled_at=None, attempts=0, error="", error_code=None)
    transaction.on_commit(wake_bot)


def _store(
    key: str, kind: str, server: Server | None, account_id: int | None, payload: Payload, options: Options
) -> Effect:
    for_sandbox = server.is_sandbox if server else not settings.DISCORD_TOKEN
    fields = {"kind": kind, "server": server, "account_id": account_id, "payload": payload, "for_sandbox": for_sandbox}
    effect = Effect.objects.get_or_create(key=key, defaults={**fields, **options})[0]
    transaction.on_commit(wake_bot)
    return effect


def wake_bot() -> None:
    for wake in wake_local_bot:
        wake()
    if settings.REDIS_URL and not wake_local_bot:
        send_to_group(BOT_GROUP, {"type": "wake"})
