"""Whose words and memories each of the bot's answers drew on, and so whether a later prompt may hold that answer.

A set of sources holds privacy fingerprints. `None` stands for unknown, and so for anybody.
"""

from collections.abc import Iterable
from datetime import datetime

from memory.chat.models import Turn
from memory.chat.replies import line_id_of
from tomori.accounts.privacy import withdrawals_since
from tomori.discord.events import Message
from tomori.discord.models import OutboxItem
from tomori.discord.outbox import QUOTE_KEY
from tomori.discord.outbox_leases import MESSAGE_KINDS

Sources = frozenset[str] | None

# An answer inherits the sources of the answers that it read, so in a busy channel the set would grow without limit.
MAX_SOURCES = 200


def readable_answers(messages: list[Message]) -> dict[int, Sources]:
    """The bot's messages that a prompt may include, as message id to sources: those whose sources withdrew nothing
    since.
    """
    if not messages:
        return {}
    posted = OutboxItem.objects.filter(kind__in=MESSAGE_KINDS, message_id__in=[each.id for each in messages])
    keys = dict(posted.values_list("message_id", "key"))
    line_ids = {message_id: line_id_of(key) for message_id, key in keys.items()}
    turns = Turn.objects.filter(read_at__isnull=False).in_bulk(filter(None, line_ids.values()), field_name="line_id")
    written: dict[int, tuple[datetime | None, Sources]] = {}
    for message in (each for each in messages if not keys.get(each.id, "").startswith(QUOTE_KEY)):
        if message.id not in keys and not message.command_user_id:
            # Its record has been pruned or erased.
            written[message.id] = message.posted_at, None
        elif (line_id := line_ids.get(message.id)) is None:
            # A graph's message or a command's reply, which no model wrote.
            written[message.id] = message.posted_at, frozenset()
        elif turn := turns.get(line_id):
            written[message.id] = turn.read_at, None if turn.sources is None else frozenset(turn.sources)
    return _not_withdrawn({key: (at, sources) for key, (at, sources) in written.items() if at})


def _not_withdrawn(written: dict[int, tuple[datetime, Sources]]) -> dict[int, Sources]:
    """Applies `is_withdrawn` to each answer's time and sources, with one query for all."""
    if not written:
        return {}
    oldest = min(at for at, _sources in written.values())
    everyone = combined(sources for _at, sources in written.values())
    withdrawn_at = dict(withdrawals_since(oldest, everyone).values_list("pk", "at"))
    return {
        key: sources
        for key, (at, sources) in written.items()
        if not any(when >= at and (sources is None or who in sources) for who, when in withdrawn_at.items())
    }


def is_withdrawn(sources: Sources, since: datetime) -> bool:
    return withdrawals_since(since, sources).exists()


def combined(parts: Iterable[Sources]) -> Sources:
    total: frozenset[str] = frozenset()
    for part in parts:
        if part is None or len(total := total | part) > MAX_SOURCES:
            return None
    return total


def withdraw_from_channel(turn: Turn) -> None:
    """Keeps the turn's answer and later ones out of prompts, since they may repeat the turn's deleted message."""
    if turn.read_at:
        Turn.objects.filter(channel_id=turn.channel_id, line_id__gte=turn.line_id).update(read_at=None)
