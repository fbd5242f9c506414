"""The events that are about a member's message: written, edited or deleted."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from graphs.document.values import Mention, ValueType
from graphs.language import events
from graphs.language.events import NOBODY, Event
from graphs.runtime.listening import triggered, versions_by_event
from graphs.runtime.live import Heard
from proxy import copies
from proxy.message_kinds import is_pluralkit_command, may_be_repost
from proxy.models import Repost
from tomori.discord import provisional_ids
from tomori.discord.events import Member, Message, MessageDeleted
from tomori.discord.models import OutboxItem
from tomori.servers.configuration import Configuration
from tomori.servers.snapshot import parents_of

MAX_REMEMBERED = 5000


class Remembered(NamedTuple):
    author: Mention | None
    text: str
    attachments: tuple[str, ...]
    # Deleting it starts no run.
    is_ignored: bool


# Discord tells nothing of a deleted message but its id. This is only in memory, and only for servers that listen.
_recent: OrderedDict[int, Remembered] = OrderedDict()


def remember(messages: Iterable[tuple[Configuration, Message]]) -> None:
    for configuration, message in messages:
        if events.MESSAGE_DELETED in configuration.get(versions_by_event):
            is_ignored = is_pluralkit_command(message) or not (message.is_from_person or may_be_repost(message))
            author = None if message.webhook_id else _mention(message.author)
            _recent[message.id] = Remembered(author, message.content, message.attachment_urls, is_ignored)
    while len(_recent) > MAX_REMEMBERED:
        _recent.popitem(last=False)


def _mention(member: Member) -> Mention:
    return Mention.of(ValueType.MEMBER, member.id, member.name)


def author_of(message: Message) -> Mention | None:
    """The account that wrote it, also through PluralKit. None for a bot."""
    if message.webhook_id:
        return account_behind(message.id)
    return None if message.author.is_bot else _mention(message.author)


def account_behind(repost_id: int) -> Mention | None:
    account_id = (
        copies.account_behind(repost_id)
        or Repost.objects.filter(pk=repost_id).values_list("account", flat=True).first()
    )
    return Mention.of(ValueType.MEMBER, account_id) if account_id else None


def event_of(kind: str, message: Message, configuration: Configuration) -> Event:
    """Enough to tell whether a trigger matches."""
    parents = parents_of(message.channel_id, configuration)
    return Event(kind, message.author, {}, message.channel_id, message.id, message.content, parents=parents)


def with_details(event: Event, message: Message) -> Event:
    """Discord lists whom a reply pings among its mentions, so only those in the text count."""
    people = [each for each in message.mentions if not each.is_bot and f"{each.id}>" in message.content]
    mentions = tuple(map(_mention, sorted(people, key=lambda each: message.content.index(f"{each.id}>"))))
    values: dict[str, Any] = {
        "mentioned": mentions[0] if mentions else None,
        "mentions": mentions,
        "replied_to": author_of(target) if (target := message.replied_to) else None,
    }
    return replace(event, values=values, attachments=message.attachment_urls)


def of_new_messages(messages: Iterable[tuple[Configuration, Message]]) -> Iterator[Heard]:
    for configuration, message in messages:
        if message.is_from_person and triggered(
            configuration, event := event_of(events.MESSAGE_SENT, message, configuration)
        ):
            yield Heard(configuration, f"message:{message.id}", with_details(event, message))


def of_edits(messages: Iterable[tuple[Configuration, Message]]) -> Iterator[Heard]:
    """Pinning a message, or a link's preview, comes as an update too. The time of the edit tells them apart."""
    for configuration, message in messages:
        edited_at, event = (
            message.payload.get("edited_timestamp"),
            event_of(events.MESSAGE_EDITED, message, configuration),
        )
        if message.is_from_person and edited_at and triggered(configuration, event):
            yield Heard(configuration, f"edit:{message.id}:{edited_at}", with_details(event, message))


def of_deletions(deletions: Iterable[tuple[Configuration, MessageDeleted]]) -> Iterator[Heard]:
    """Not those by PluralKit, nor those by a graph, which could otherwise set itself off for ever."""
    for configuration, deletion in deletions:
        known = _recent.get(deletion.id) or Remembered(None, "", (), is_ignored=False)
        parents = parents_of(deletion.channel_id, configuration)
        event = Event(events.MESSAGE_DELETED, NOBODY, {}, deletion.channel_id, deletion.id, known.text, parents=parents)
        if known.is_ignored or copies.was_reposted(deletion.id) or not triggered(configuration, event):
            continue
        if not _is_the_bots_doing(deletion):
            values = {"author": known.author or account_behind(deletion.id)}
            yield Heard(
                configuration, f"deletion:{deletion.id}", replace(event, values=values, attachments=known.attachments)
            )


def _is_the_bots_doing(deletion: MessageDeleted) -> bool:
    deleting = OutboxItem.objects.filter(lane=f"channel:{deletion.channel_id}", kind=OutboxItem.Kind.DELETE_MESSAGE)
    return bool(provisional_ids.own_message_ids([deletion.id])) or deleting.filter(message_id=deletion.id).exists()
