"""Asks PluralKit about a message, one short try per task, until it answers or the budget is spent."""

import logging
from datetime import timedelta

from django.utils import timezone

from proxy import pluralkit, tasks
from proxy.attribution import attribute
from proxy.locks import channel_lock
from proxy.message_kinds import replied_to_id
from proxy.models import Hold, Lookup
from proxy.packing import unpack
from proxy.waits import overdue_holds
from tomori.core.queueing import wake
from tomori.discord import rest
from tomori.discord.events import Message
from tomori.discord.http import DiscordError

logger = logging.getLogger(__name__)

# The repost's event usually beats PluralKit's own database by a moment, and at times by two seconds.
BUDGET = timedelta(seconds=5)
PAUSES_SECONDS = (0.1, 0.2, 0.4, 0.8)
LEASE = timedelta(seconds=pluralkit.TIMEOUT_SECONDS + 2)


def try_lookup(message_id: int, attempts: int) -> None:
    """`attempts` is the row's count when this task was queued, so of two such tasks only one runs."""
    started = timezone.now()
    lookup = Lookup.objects.filter(pk=message_id, attempts=attempts).first()
    if not (lookup and lookup.take(LEASE)):
        return
    try:
        _ask(lookup)
    except pluralkit.Throttled as throttled:
        _try_again(lookup, throttled.seconds)
    except (pluralkit.NotFound, pluralkit.Unavailable, DiscordError) as error:
        is_missing = isinstance(error, pluralkit.NotFound)
        # PluralKit deletes an original only once it has saved its row, so that 404 is final.
        budget = timedelta() if is_missing and not lookup.message else BUDGET
        lookup.give_up_at = min(lookup.give_up_at, started + budget)
        if not _try_again(lookup, PAUSES_SECONDS[min(attempts, len(PAUSES_SECONDS) - 1)]) and not is_missing:
            logger.warning("A repost could not be verified with PluralKit: %s", error)


def _ask(lookup: Lookup) -> None:
    if not lookup.message and not Hold.objects.filter(pk=lookup.pk, state=Hold.State.DELETED).exists():
        _finish(lookup)
        return
    proxied = pluralkit.find_message(lookup.pk, lookup.channel_id)
    if (proxied.id if lookup.message else proxied.original) != lookup.pk or proxied.channel != lookup.channel_id:
        _finish(lookup)
        return
    repost = unpack(lookup.message) if lookup.message else rest.fetch_message(lookup.channel_id, proxied.id)
    repost.server_id = lookup.server_id
    replies_to_account = _replied_to_account(repost, proxied.original)
    with channel_lock(lookup.channel_id):
        # The row is gone if the repost was deleted meanwhile.
        if _finish_under_lock(lookup):
            attribute(repost, proxied, replies_to_account)


def _replied_to_account(repost: Message, original_id: int) -> int | None:
    known = Hold.objects.filter(pk=original_id).exclude(state=Hold.State.COMMAND)
    if account_id := known.values_list("replies_to_account", flat=True).first():
        return account_id
    target_id = replied_to_id(repost)
    try:
        return rest.fetch_message(repost.channel_id, target_id).author.id if target_id else None
    except DiscordError:
        return None


def _try_again(lookup: Lookup, seconds: float) -> bool:
    due_at = timezone.now() + timedelta(seconds=seconds)
    if due_at > lookup.give_up_at:
        _finish(lookup)
        return False
    if lookup.release(due_at=due_at, give_up_at=lookup.give_up_at):
        wake(tasks.look_up, lookup.pk, lookup.attempts, countdown=seconds)
    return True


def _finish(lookup: Lookup) -> None:
    with channel_lock(lookup.channel_id):
        _finish_under_lock(lookup)


def _finish_under_lock(lookup: Lookup) -> bool:
    for hold_id in overdue_holds().filter(channel_id=lookup.channel_id).values_list("pk", flat=True):
        wake(tasks.end_wait, hold_id)
    return bool(Lookup.objects.filter(pk=lookup.pk).delete()[0])
