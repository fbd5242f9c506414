"""Notices that a message was reposted from its text alone, since PluralKit is not asked about accounts without support.

The bot worker keeps this in memory. After a restart, the original's deletion still takes back what was remembered.
"""

from collections import deque
from datetime import timedelta

from proxy.message_kinds import PLURALKIT_ID
from proxy.message_text import MENTION
from tomori.discord.events import Message

COPY_EXPECTED_FOR = timedelta(seconds=10)
MAX_TAG_LENGTH = 30

_originals: deque[Message] = deque(maxlen=1000)
_copied_ids: deque[int] = deque(maxlen=1000)


def note_original(message: Message) -> None:
    _originals.append(message)


def was_copied(message_id: int) -> bool:
    return message_id in _copied_ids


def note_copy(repost: Message) -> int | None:
    """Returns the original's id where there is no doubt of it. Otherwise only its deletion will tell."""
    candidates = {
        original.id: original
        for original in list(_originals)
        if original.channel_id == repost.channel_id
        and original.id < repost.id
        and repost.received_at - original.received_at < COPY_EXPECTED_FOR
        and _is_copy(repost, original)
        and not was_copied(original.id)
    }
    _copied_ids.extend(candidates)
    if len(candidates) != 1 or repost.application_id != PLURALKIT_ID:
        return None
    [original] = candidates.values()
    return original.id if original.content != repost.content else None


def _is_copy(repost: Message, original: Message) -> bool:
    """It has the same mentions and the same text, less the tags."""
    if MENTION.findall(repost.content) != MENTION.findall(original.content):
        return False
    copied, typed = ("".join(MENTION.sub("", each.content).split()) for each in (repost, original))
    has_same_files = bool(repost.payload.get("attachments")) == bool(original.payload.get("attachments"))
    return has_same_files and copied in typed and len(typed) - len(copied) <= MAX_TAG_LENGTH
