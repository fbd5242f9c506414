"""Notices that a message was reposted from its text alone, since PluralKit is not asked about accounts without support.

The bot worker keeps this in memory. After a restart, the original's deletion still takes back what was remembered.
"""

from collections import OrderedDict, deque
from datetime import timedelta

from proxy.message_kinds import PLURALKIT_ID
from proxy.message_text import MENTION
from proxy.outcomes import announce_copied
from tomori.discord.events import Message

COPY_EXPECTED_FOR = timedelta(seconds=10)
MAX_TAG_LENGTH = 30

_originals: deque[Message] = deque(maxlen=1000)
_copied_ids: deque[int] = deque(maxlen=1000)
MAX_REPOSTS = 1000
# By an original's id: the original, and the PluralKit repost that may be its copy.
_reposts: OrderedDict[int, tuple[Message, Message]] = OrderedDict()
# By a repost's id, where there is no doubt: the account that wrote it.
_authors: OrderedDict[int, int] = OrderedDict()


def note_original(message: Message) -> None:
    _originals.append(message)


def was_copied(message_id: int) -> bool:
    return message_id in _copied_ids


def was_reposted(original_id: int) -> bool:
    return original_id in _reposts


def account_behind(repost_id: int) -> int | None:
    return _authors.get(repost_id)


def confirm_repost(original_id: int) -> None:
    """When several messages have the same text, the one that is deleted is the repost's original."""
    original, repost = _reposts.get(original_id, (None, None))
    if original and repost and repost.id not in _authors:
        announce_copied(original, repost)
        _authors[repost.id] = original.author.id
        while len(_authors) > MAX_REPOSTS:
            _authors.popitem(last=False)


def _note_repost(repost: Message) -> None:
    """Two people can write the same text, as in a counting channel. A repost then has several possible originals."""
    settled = {each for each, (original, copy) in _reposts.items() if _authors.get(copy.id) == original.author.id}
    possible = {each.id: each for each in _like_it(repost) if each.id not in settled}
    _reposts.update({original.id: (original, repost) for original in possible.values()})
    while len(_reposts) > MAX_REPOSTS:
        _reposts.popitem(last=False)
    if len(possible) == 1:
        confirm_repost(*possible)


def _like_it(repost: Message) -> list[Message]:
    return [
        original
        for original in list(_originals)
        if original.channel_id == repost.channel_id
        and original.id < repost.id
        and repost.received_at - original.received_at < COPY_EXPECTED_FOR
        and _is_copy(repost, original)
    ]


def note_copy(repost: Message) -> int | None:
    """Returns the original's id if only one message fits. Otherwise the original is known only when it is deleted."""
    if repost.application_id == PLURALKIT_ID:
        _note_repost(repost)
    candidates = {original.id: original for original in _like_it(repost) if not was_copied(original.id)}
    _copied_ids.extend(candidates)
    if len(candidates) != 1 or repost.application_id != PLURALKIT_ID:
        return None
    [original] = candidates.values()
    return original.id if original.content != repost.content else None


def _is_copy(repost: Message, original: Message) -> bool:
    """Whether the repost has the original's mentions and text, apart from the proxy tags."""
    if MENTION.findall(repost.content) != MENTION.findall(original.content):
        return False
    copied, typed = ("".join(MENTION.sub("", each.content).split()) for each in (repost, original))
    has_same_files = bool(repost.payload.get("attachments")) == bool(original.payload.get("attachments"))
    return has_same_files and copied in typed and len(typed) - len(copied) <= MAX_TAG_LENGTH
