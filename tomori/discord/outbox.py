"""The only way to write to Discord. Call these inside the transaction that causes the write."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypedDict, Unpack

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tomori.core.database import create_once
from tomori.core.push import send_to_group
from tomori.discord import provisional_ids
from tomori.discord.connections import is_in_sandbox
from tomori.discord.events import Payload
from tomori.discord.models import OutboxItem
from tomori.servers.models import Server

BOT_GROUP = "bot"
# Starts the key of a message that may repeat what someone wrote, and that no model may therefore read.
QUOTE_KEY = "quote:"
# The part of a confidential item that is removed once the item is settled.
FORGOTTEN: dict[str, Any] = {"payload": {}, "account_id": None, "message_id": None}

# A lane, and its server's id.
Lane = tuple[str, int | None]

# Set by each bot worker that runs in this process, with whether it is the sandbox's.
wake_local_bot: list[tuple[bool, Callable[[Lane | None], None]]] = []


class Options(TypedDict, total=False):
    due_at: datetime
    lane: str
    # The provisional id of the message or the thread that it makes.
    makes: int
    asked_for: bool


def add_role(
    key: str, server: Server, account_id: int, role_id: int, *, reason: str, **options: Unpack[Options]
) -> OutboxItem:
    options.setdefault("lane", f"roles:{server.pk}")
    return _store(key, OutboxItem.Kind.ADD_ROLE, server, account_id, {"role": str(role_id), "reason": reason}, options)


def remove_role(
    key: str, server: Server, account_id: int, role_id: int, *, reason: str, **options: Unpack[Options]
) -> OutboxItem:
    options.setdefault("lane", f"roles:{server.pk}")
    return _store(
        key, OutboxItem.Kind.REMOVE_ROLE, server, account_id, {"role": str(role_id), "reason": reason}, options
    )


def send_message(
    key: str,
    server: Server | None,
    channel_id: int,
    body: Payload,
    *,
    about: int | None = None,
    **options: Unpack[Options],
) -> OutboxItem:
    """`body` comes from `message_body`. `about` is the account whose erasure should take this row with it."""
    options.setdefault("lane", f"channel:{channel_id}")
    return _store(key, OutboxItem.Kind.SEND_MESSAGE, server, about, {"channel": str(channel_id), "body": body}, options)


def send_dm(key: str, server: Server, account_id: int, body: Payload, **options: Unpack[Options]) -> OutboxItem:
    options.setdefault("lane", f"dms:{server.pk}")
    return _store(key, OutboxItem.Kind.SEND_DM, server, account_id, {"body": body}, options)


def delete_message(sent: OutboxItem) -> OutboxItem:
    """Deletes the message that an earlier item posts.

    It is queued in that item's lane, so the message's id is known in time.
    """
    payload = {"channel": sent.lane.removeprefix("channel:"), "effect": sent.pk}
    options = Options(lane=sent.lane, asked_for=sent.asked_for)
    return _store(f"delete:{sent.key}", OutboxItem.Kind.DELETE_MESSAGE, sent.server, sent.account_id, payload, options)


def in_channel(
    key: str,
    kind: str,
    server: Server,
    channel_id: int,
    *,
    about: int | None = None,
    makes: int = 0,
    delay: timedelta = timedelta(),
    **payload: Any,
) -> OutboxItem:
    """Any other request about a channel or a message in it. `outbox_requests.py` reads the payload."""
    options = Options(lane=f"channel:{channel_id}", makes=makes, due_at=timezone.now() + delay)
    return _store(key, kind, server, about, {"channel": str(channel_id), **payload}, options)


def edit_message(
    key: str, server: Server, channel_id: int, message_id: int, body: Payload, about: int | None
) -> OutboxItem:
    """Replaces an unsent edit of the same parts, so that 500 members raising one count do not cause 500 edits."""
    kind, message = OutboxItem.Kind.EDIT_MESSAGE, str(message_id)
    waiting = OutboxItem.objects.filter(lane=f"channel:{channel_id}", settled_at=None, kind=kind, confidential=False)
    earlier = [(pk, payload) for pk, payload in waiting.values_list("pk", "payload") if payload["message"] == message]
    if outdated := [pk for pk, payload in earlier if payload["body"].keys() <= body.keys()]:
        cancel(OutboxItem.objects.filter(pk__in=outdated))
    return in_channel(key, kind, server, channel_id, about=about, message=message, body=body)


def change_member(key: str, kind: str, server: Server, account_id: int, body: Payload, *, reason: str) -> OutboxItem:
    return _store(key, kind, server, account_id, {"body": body, "reason": reason}, {"lane": f"members:{server.pk}"})


def set_commands(key: str, server: Server, commands: list[Payload]) -> OutboxItem:
    """Replace all of a server's own slash commands."""
    options = Options(lane=f"commands:{server.pk}", asked_for=True)
    return _store(key, OutboxItem.Kind.SET_COMMANDS, server, None, {"commands": commands}, options)


def make_confidential(items: QuerySet[OutboxItem]) -> None:
    items.update(confidential=True)
    forget_confidential(items)


def forget_confidential(items: QuerySet[OutboxItem]) -> None:
    items.filter(confidential=True, settled_at__isnull=False).exclude(state=OutboxItem.State.HELD).update(**FORGOTTEN)


def cancel(items: QuerySet[OutboxItem]) -> int:
    """Cancels the items that were never tried, and returns their number."""
    untried = items.filter(state=OutboxItem.State.PENDING, attempts=0)
    return untried.update(state=OutboxItem.State.CANCELLED, settled_at=timezone.now())


def withhold(item: OutboxItem) -> None:
    """For an item that was stored in this transaction, and so cannot be on its way."""
    if item.state == OutboxItem.State.PENDING:
        item.state, item.settled_at = OutboxItem.State.WITHHELD, timezone.now()
        item.save(update_fields=["state", "settled_at"])


def retry(items: QuerySet[OutboxItem]) -> None:
    """Queues again the items that Discord refused."""
    refused = items.filter(state=OutboxItem.State.FAILED)
    refused.update(state=OutboxItem.State.PENDING, settled_at=None, attempts=0, error="", error_code=None)
    transaction.on_commit(wake_bot)


def _store(
    key: str, kind: str, server: Server | None, account_id: int | None, payload: Payload, options: Options
) -> OutboxItem:
    for_sandbox = server.is_sandbox if server else is_in_sandbox(int(payload["channel"]))
    if makes := options.pop("makes", 0):
        # In hexadecimal, so that it is not taken for an id to replace.
        payload = payload | {"makes": f"{makes:x}"}
    fields = {"kind": kind, "server": server, "account_id": account_id, "payload": payload, "for_sandbox": for_sandbox}
    if kind == OutboxItem.Kind.DELETE_MESSAGE and "message" in payload:
        # This lets the bot recognise its own deletion when Discord's event for it arrives.
        fields["message_id"] = int(payload["message"])
    item, is_new = create_once(OutboxItem, key, **fields, **options)
    if makes and is_new and server:
        place, is_thread = int(payload.get("channel", 0)) or None, kind == OutboxItem.Kind.START_THREAD
        provisional_ids.expect(makes, server.pk, place, item, thread=is_thread)
    if is_new and item.must_be_withheld:
        # The sender would do so too. Until then, later cards would count on a role that is not coming.
        withhold(item)
    else:
        transaction.on_commit(partial(wake_bot, sandbox=for_sandbox, lane=(item.lane, item.server_id)))
    return item


def wake_bot(*, sandbox: bool | None = None, lane: Lane | None = None) -> None:
    """By default both Discord's and the sandbox's. Naming the new item's lane saves a bot in this process a query."""
    here = [wake for is_sandbox, wake in wake_local_bot if sandbox in (None, is_sandbox)]
    for wake in here:
        wake(lane)
    if settings.REDIS_URL and not here:
        send_to_group(BOT_GROUP, {"type": "wake"})
