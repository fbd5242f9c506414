"""Where PluralKit is, a message that matches a trigger waits a moment, in case it is reposted.

It then runs once, as its repost. Every member's message waits, so that a channel's messages keep their order.
"""

import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from graphs.language import events
from graphs.language.events import SPEAKER_ID, SPEAKER_NAME, Event
from graphs.models import HeldEvent
from graphs.runtime import message_events
from graphs.runtime.listening import triggered, versions_by_event
from graphs.runtime.live import Heard, fire
from graphs.runtime.run_state import loaded_event_values, stored_event_values, with_speakers_name
from proxy.message_kinds import PLURALKIT_ID
from proxy.models import Hold, Repost
from proxy.outcomes import Resolved
from tomori.core.database import is_temporary
from tomori.discord.events import Member, Message, MessageDeleted
from tomori.servers.configuration import Configuration, configuration_of, lock_server
from tomori.servers.models import ServerMember
from tomori.servers.snapshot import parents_of

logger = logging.getLogger(__name__)

# How much longer an opted-in account's repost waits for PluralKit to say who spoke.
SPEAKER_EXPECTED_FOR = timedelta(seconds=10)
MAX_AT_ONCE = 50


def _wait() -> timedelta:
    return timedelta(milliseconds=settings.MESSAGE_PROXY_WAIT_MS)


def hold_back(matched: Iterable[Heard]) -> Iterator[Heard]:
    """Gives those that need not wait."""
    if not (matched := list(matched)):
        return
    servers = {each.configuration.server.pk for each in matched}
    rows = ServerMember.objects.filter(server__in=servers, account_id=PLURALKIT_ID)
    with_pluralkit = set(rows.values_list("server", flat=True))
    for configuration, key, event in matched:
        if configuration.server.pk in with_pluralkit:
            details = _details(event, configuration) | {"due_at": timezone.now() + _wait()}
            HeldEvent.objects.get_or_create(key=key, defaults=details)
        else:
            yield Heard(configuration, key, event)


def _details(event: Event, configuration: Configuration) -> dict[str, Any]:
    packed = [event.kind, stored_event_values(event), event.channel_id, event.text, event.attachments]
    return {
        "server_id": configuration.server.pk,
        "account_id": event.member.id,
        "message_id": event.message_id,
        "event": json.dumps(packed),
    }


def _unpacked(row: HeldEvent, member: Member, configuration: Configuration) -> Event:
    kind, values, channel_id, text, files = json.loads(row.event)
    event = Event(kind, member, loaded_event_values(values), channel_id, row.message_id, text)
    return with_speakers_name(replace(event, attachments=tuple(files), parents=parents_of(channel_id, configuration)))


def note_repost(original: Message, repost: Message) -> None:
    """From their texts alone. PluralKit is asked who spoke only for an account that has opted in."""
    configuration = configuration_of(repost.server_id or 0)
    if not configuration.get(versions_by_event).keys() & {events.MESSAGE_SENT, events.MESSAGE_DELETED}:
        return
    event = message_events.event_of(events.MESSAGE_SENT, repost, configuration)
    event = replace(message_events.with_details(event, original), member=original.author)
    is_looked_up = Hold.objects.filter(pk=original.id).exclude(message="").exists()
    due_at = original.received_at + _wait() + (SPEAKER_EXPECTED_FOR if is_looked_up else timedelta())
    if not HeldEvent.objects.filter(key=f"message:{original.id}", message_id=repost.id).exists():
        _replace(original.id, replace(event, attachments=repost.attachment_urls), configuration, due_at)


def note_speaker(resolved: Resolved) -> None:
    repost, speaker = resolved.message, resolved.speaker
    if not (repost.server_id and speaker.is_proxied):
        return
    configuration, member = configuration_of(repost.server_id), Member(speaker.account_id)
    if not configuration.get(versions_by_event).keys() & {events.MESSAGE_SENT, events.MESSAGE_DELETED}:
        return
    event = message_events.with_details(message_events.event_of(events.MESSAGE_SENT, repost, configuration), repost)
    values = {**event.values, SPEAKER_NAME: speaker.member.shown_name if speaker.member else speaker.name}
    values |= {SPEAKER_ID: str(speaker.member.pk)} if speaker.member else {}
    if (earlier := HeldEvent.objects.filter(key=f"message:{resolved.line_id}").first()) and earlier.event:
        # A repost cannot be a reply.
        values["replied_to"] = _unpacked(earlier, member, configuration).values.get("replied_to")
    due_at = Hold.objects.filter(pk=resolved.line_id).values_list("due_at", flat=True).first() or timezone.now()
    _replace(resolved.line_id, replace(event, member=member, values=values), configuration, due_at)


def _replace(original_id: int, event: Event, configuration: Configuration, due_at: datetime) -> None:
    """A repost that matches nothing leaves an empty row, so that its original is not stored after it."""
    HeldEvent.objects.filter(key=f"deletion:{original_id}").delete()
    details = _details(event, configuration) | {"due_at": due_at}
    details |= {} if triggered(configuration, event) else {"event": ""}
    HeldEvent.objects.update_or_create(key=f"message:{original_id}", defaults=details)


def drop_deleted(deletions: list[MessageDeleted]) -> None:
    if deletions:
        HeldEvent.objects.filter(key__startswith="message:", message_id__in=[each.id for each in deletions]).delete()


def servers_with_due_events() -> set[int]:
    return set(HeldEvent.objects.filter(due_at__lte=timezone.now()).values_list("server", flat=True))


@transaction.atomic
def fire_due_events(server_id: int) -> None:
    configuration = lock_server(server_id)
    due = HeldEvent.objects.filter(server=server_id, due_at__lte=timezone.now()).order_by("due_at", "pk")
    rows = list(due.select_for_update()[:MAX_AT_ONCE])
    HeldEvent.objects.filter(pk__in=[row.pk for row in rows]).delete()
    members = configuration.server.members.filter(account_id__in={row.account_id for row in rows})
    by_id = {0: events.NOBODY} | {each.account_id: Member.from_row(each) for each in members}
    ready = [row for row in rows if row.event and row.account_id in by_id and not _was_reposted_anew(row)]
    for row in ready:
        try:
            with transaction.atomic():
                fire(configuration.server, [(row.key, _unpacked(row, by_id[row.account_id], configuration))])
        except Exception as error:
            if is_temporary(error):
                raise
            # Trying it again would fail again, and hold up every later message.
            logger.exception("Could not run the held event %s", row.key)


def _was_reposted_anew(row: HeldEvent) -> bool:
    """For `pk;reproxy`, PluralKit deletes its own repost."""
    line = Repost.objects.filter(pk=row.message_id).values("line_id")
    return row.key.startswith("deletion:") and Repost.objects.filter(line_id__in=line, pk__gt=row.message_id).exists()
