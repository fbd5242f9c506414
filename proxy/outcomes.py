"""What becomes of a held message. An app lists its `on_resolved` and `on_retracted` in its `listeners.py`.

Both are called under the channel's lock, in the transaction that stores the outcome.
"""

from dataclasses import dataclass

from proxy.pluralkit import PublicMember
from proxy.speakers import Speaker
from tomori.core.offers import collect
from tomori.discord.events import Message


@dataclass(frozen=True)
class Resolved:
    """A late repost or a `pk;reproxy` resolves the same `line_id` again, with another message and speaker."""

    line_id: int
    message: Message
    speaker: Speaker
    replies_to_account: int | None = None
    introduction: PublicMember | None = None

    @classmethod
    def as_typed(cls, message: Message) -> "Resolved":
        target, speaker = message.replied_to, Speaker(message.author.id, message.author.name)
        return cls(message.id, message, speaker, target.author.id if target else None)


def announce_resolved(resolved: Resolved) -> None:
    for listener in collect("listeners", "on_resolved"):
        listener(resolved)


def announce_retracted(message_id: int) -> None:
    for listener in collect("listeners", "on_retracted"):
        listener(message_id)


def announce_copied(original: Message, repost: Message) -> None:
    """Announces a repost found by comparing the two texts, for any account. It is called with no lock held."""
    for listener in collect("listeners", "on_copied"):
        listener(original, repost)
