"""The wait window: holds an opted-in account's message until it is reposted or deleted, or the wait ends."""

from collections import deque
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from proxy import copies, tasks
from proxy.attribution import text_fingerprint
from proxy.locks import channel_lock
from proxy.message_kinds import is_pluralkit_command, is_unlink_command, may_be_copy, may_be_repost
from proxy.models import Hold, Lookup, Repost, System
from proxy.opt_ins import opted_in_authors
from proxy.outcomes import Resolved, announce_resolved, announce_retracted
from proxy.packing import pack, unpack
from tomori.accounts.models import HostAccount, Privacy
from tomori.core.queueing import wake
from tomori.discord.events import Message, MessageDeleted

State = Hold.State

# A later repost than this is found when PluralKit deletes its original.
REPOST_EXPECTED_FOR = timedelta(minutes=1)
# PluralKit knows a message by its original's id for this long.
ORIGINAL_KNOWN_FOR = timedelta(minutes=30)
# How long a lookup may queue behind the rate limit.
LOOKUP_LIFETIME = timedelta(seconds=30)

# PluralKit asks for a confirmation before it unlinks an account, and waits some minutes for it.
UNLINK_CHECKS_SECONDS = (1, 15, 60, 330)

# Events can arrive this far out of order, so recent reposts and deletions that matched nothing are remembered.
DISORDER = timedelta(seconds=10)
_unexpected_reposts: deque[Message] = deque(maxlen=500)
_deleted_ids: deque[int] = deque(maxlen=2000)


def hold_back(messages: list[Message]) -> list[Message]:
    """Holds opted-in accounts' messages, and returns people's other messages in order.

    Pass only DMs and claimed servers.
    """
    deleted = set(_deleted_ids)
    opted_in = opted_in_authors(messages)
    prompt, reposted = [], set()
    for message in messages:
        is_command = is_pluralkit_command(message)
        if is_command and is_unlink_command(message):
            _check_links_soon(message.author.id)
        elif message.server_id and (original_id := _note_for_copies(message)):
            reposted.add(original_id)
        if message.is_from_person and message.server_id and message.author.id in opted_in:
            _hold(message, opted_in[message.author.id], already_deleted=message.id in deleted)
        elif message.id in deleted:
            continue
        elif may_be_repost(message) and message.server_id:
            _hear_webhook(message)
        elif message.is_from_person and not is_command:
            prompt.append(message)
    return [message for message in prompt if message.id not in reposted]


def _note_for_copies(message: Message) -> int | None:
    """An account without PluralKit support is answered at once, so a repost retracts that answer.

    Returns the original's id.
    """
    if message.is_from_person:
        copies.note_original(message)
    elif may_be_repost(message) and (original_id := copies.note_copy(message)):
        with channel_lock(message.channel_id):
            if not Hold.objects.filter(pk=original_id).exists():
                announce_retracted(original_id)
                return original_id
    return None


def _check_links_soon(account_id: int) -> None:
    if System.objects.filter(accounts=account_id).exists():
        for seconds in UNLINK_CHECKS_SECONDS:
            wake(tasks.check_links, account_id, countdown=seconds)


def _hold(message: Message, account: HostAccount, *, already_deleted: bool) -> None:
    due_at = message.received_at + timedelta(milliseconds=settings.MESSAGE_PROXY_WAIT_MS)
    is_command, target = is_pluralkit_command(message), message.replied_to
    fields = {
        "channel_id": message.channel_id,
        "account": account,
        "state": State.COMMAND if is_command else State.WAITING,
        # On full privacy the message is held only to learn which system the account's privacy covers.
        "message": "" if is_command or account.privacy == Privacy.FULL else pack(message),
        "replies_to_account": target.author.id if target and target.author.is_bot else None,
        "due_at": due_at,
    }
    with channel_lock(message.channel_id):
        if not Hold.objects.get_or_create(pk=message.id, defaults=fields)[1]:
            return
        if not is_command:
            wake(tasks.end_wait, message.id, countdown=max(0, (due_at - timezone.now()).total_seconds()))
        _look_again(message.channel_id, after=message.id)
        if already_deleted:
            withdraw(MessageDeleted(message.id, message.server_id, message.channel_id))


def _hear_webhook(message: Message) -> None:
    """PluralKit is asked only while an opted-in account's message in this channel could still be reposted."""
    recent = Hold.objects.filter(channel_id=message.channel_id, written_at__gt=timezone.now() - REPOST_EXPECTED_FOR)
    if recent.exclude(state=State.PROXIED).exists():
        _look_up_repost(message)
    else:
        _unexpected_reposts.append(message)


def _look_again(channel_id: int, *, after: int) -> None:
    since = timezone.now() - DISORDER
    for message in [each for each in list(_unexpected_reposts) if each.received_at > since]:
        if message.channel_id == channel_id and message.id > after and message.id not in _deleted_ids:
            _look_up_repost(message)


def _look_up_repost(message: Message) -> None:
    if not Repost.objects.filter(pk=message.id).exists():
        _look_up(message, pack(message))


def _look_up(about: Message | MessageDeleted, packed: str = "") -> None:
    fields = {"server_id": about.server_id, "channel_id": about.channel_id, "message": packed}
    give_up_at = timezone.now() + LOOKUP_LIFETIME
    if Lookup.objects.get_or_create(pk=about.id, defaults={**fields, "give_up_at": give_up_at})[1]:
        wake(tasks.look_up, about.id, 0)


def end_wait(message_id: int) -> None:
    """No repost or deletion came in time, so the message counts as said by the account itself."""
    waiting = Hold.objects.filter(pk=message_id, state=State.WAITING)
    if (channel_id := waiting.values_list("channel_id", flat=True).first()) is None:
        return
    with channel_lock(channel_id):
        hold = waiting.first()
        message = unpack(hold.message) if hold and hold.message else None
        if message and _copy_is_being_verified(message):
            return
        if waiting.update(state=State.RELEASED, message="") and message:
            announce_resolved(Resolved.as_typed(message))


def _copy_is_being_verified(original: Message) -> bool:
    """A wait is extended only while its own likely repost is looked up, so that a slow PluralKit delays no other
    message.
    """
    asked = Lookup.objects.filter(channel_id=original.channel_id).values_list("message", flat=True)
    return any(may_be_copy(unpack(packed), original) for packed in asked if packed)


def overdue_holds() -> QuerySet[Hold]:
    return Hold.objects.filter(state=State.WAITING, due_at__lte=timezone.now())


def note_edits(messages: list[Message]) -> None:
    by_id = {message.id: message for message in messages}
    for message in messages:
        if message.is_from_person:
            copies.note_original(message)
    for hold in Hold.objects.filter(pk__in=by_id, state__in=[State.WAITING, State.RELEASED]):
        with channel_lock(hold.channel_id):
            # Editing tags into a message makes PluralKit repost it.
            Hold.objects.filter(pk=hold.pk).update(written_at=timezone.now())
            if hold.message:
                Hold.objects.filter(pk=hold.pk, state=State.WAITING).update(message=pack(by_id[hold.pk]))
            _look_again(hold.channel_id, after=hold.pk)
    for repost_id in Repost.objects.filter(pk__in=by_id).values_list("pk", flat=True):
        Repost.objects.filter(pk=repost_id).update(text_fingerprint=text_fingerprint(by_id[repost_id]))


def note_deletions(deletions: list[MessageDeleted]) -> None:
    ids = [deletion.id for deletion in deletions]
    _deleted_ids.extend(ids)
    for message_id in ids:
        copies.confirm_repost(message_id)
    # Lookups come first: one that ends between these queries has become a repost by the next.
    known = {
        pk for model in (Lookup, Repost, Hold) for pk in model.objects.filter(pk__in=ids).values_list("pk", flat=True)
    }
    for deletion in deletions:
        if deletion.id in known:
            withdraw(deletion)


def withdraw(deletion: MessageDeleted) -> None:
    with channel_lock(deletion.channel_id):
        Lookup.objects.filter(pk=deletion.id).exclude(message="").delete()
        if Repost.objects.filter(pk=deletion.id, deleted=False).update(deleted=True):
            # A `pk;reproxy` sent from elsewhere shows here only as a new repost and this deletion.
            _look_again(deletion.channel_id, after=deletion.id)
        hold = Hold.objects.filter(pk=deletion.id, state__in=[State.WAITING, State.RELEASED]).first()
        if hold:
            Hold.objects.filter(pk=hold.pk).update(state=State.DELETED, message="")
            if timezone.now() - hold.written_at < ORIGINAL_KNOWN_FOR:
                _look_up(deletion)
        announce_retracted(deletion.id)
