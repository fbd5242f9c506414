"""A run can name a message or a thread before Discord has made it, by an id of our own.

That id is replaced by Discord's wherever it stands in a later request.
"""

import json
import re
import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.utils import timezone

from tomori.discord.models import OutboxItem, ProvisionalId
from tomori.servers.snapshot import FIRST_PROVISIONAL_ID

COUNT = 2 * 10**17
PATTERN = re.compile(r"(?<![0-9])9[01][0-9]{17}(?![0-9])")
# An interaction's answer has no outbox item that would say when it has failed.
ANSWER_EXPECTED_FOR = timedelta(seconds=15)


class NotMadeYet(Exception):
    pass


def new_id() -> int:
    return FIRST_PROVISIONAL_ID + secrets.randbelow(COUNT)


def is_provisional(some_id: int) -> bool:
    return some_id >= FIRST_PROVISIONAL_ID


def expect(own_id: int, server_id: int, channel_id: int | None, item: OutboxItem | None, *, thread: bool) -> None:
    """`channel_id` is where the message or the thread will be."""
    ProvisionalId.objects.create(pk=own_id, server_id=server_id, channel_id=channel_id, item=item, is_thread=thread)


def record(own_id: int, discord_id: int) -> None:
    ProvisionalId.objects.filter(pk=own_id).update(discord_id=discord_id, item=None)


def discord_ids(own_ids: Collection[int]) -> dict[int, int | None]:
    wanted = [each for each in own_ids if is_provisional(each)]
    return dict(ProvisionalId.objects.filter(pk__in=wanted).values_list("pk", "discord_id")) if wanted else {}


def own_message_ids(message_ids: Collection[int]) -> dict[int, int]:
    """By Discord's id, for those of these messages that have one."""
    rows = ProvisionalId.objects.filter(discord_id__in=message_ids, is_thread=False)
    return {discord_id: own for discord_id, own in rows.values_list("discord_id", "pk") if discord_id}


def has_any(data: Any) -> bool:
    return bool(PATTERN.search(json.dumps(data)))


def with_discord_ids(data: Any, server_id: int | None) -> Any:
    """Raises `NotMadeYet`. The id of something that was never made stays, and Discord then says that it is unknown."""
    text = json.dumps(data)
    rows = ProvisionalId.objects.filter(server=server_id, pk__in=PATTERN.findall(text)[:500]).select_related("item")
    known = {str(row.pk): str(row.discord_id or row.pk) for row in rows}
    if any(map(_is_on_its_way, rows)):
        raise NotMadeYet
    return json.loads(PATTERN.sub(lambda found: known.get(found[0], found[0]), text))


def _is_on_its_way(row: ProvisionalId) -> bool:
    if row.discord_id:
        return False
    return row.item.settled_at is None if row.item else timezone.now() - row.created_at < ANSWER_EXPECTED_FOR
