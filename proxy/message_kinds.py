"""What a message's text and embeds say about PluralKit, and how names are compared."""

import re
import unicodedata

from tomori.discord.events import Message, Payload

PLURALKIT_ID = 466378653216014359

_COMMAND = re.compile(rf"\s*(pk[;!]|<@!?{PLURALKIT_ID}>)", re.IGNORECASE)
_UNLINK = re.compile(rf"{_COMMAND.pattern}\s*unlink\b", re.IGNORECASE)
_REPLY_LINK = re.compile(r"https://(?:\w+\.)?discord\.com/channels/\d+/\d+/(\d{1,19})")
_REPLY_MARK = "\u21a9\ufe0f"
# PluralKit slips these into webhook names that Discord would refuse.
_INVISIBLE = re.compile("[\u200a\u17b5]")
# Chinese and Japanese leave no spaces between words, so each of their characters counts as one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e])+")


def is_pluralkit_command(message: Message) -> bool:
    return message.is_from_person and bool(_COMMAND.match(message.content))


def is_unlink_command(message: Message) -> bool:
    return message.is_from_person and bool(_UNLINK.match(message.content))


def may_be_repost(message: Message) -> bool:
    return message.webhook_id is not None and message.is_spoken


def may_be_copy(repost: Message, original: Message) -> bool:
    """A repost has its original's words, less the tags, and its files."""
    typed = original.content.casefold()
    has_same_files = bool(repost.payload.get("attachments")) == bool(original.payload.get("attachments"))
    return has_same_files and all(word.casefold() in typed for word in words_of(repost.content))


def is_reply_embed(embed: Payload) -> bool:
    return bool(embed.get("author", {}).get("name", "").endswith(_REPLY_MARK))


def replied_to_id(repost: Message) -> int | None:
    """A repost cannot be a reply, so PluralKit links the message in an embed. Its quote may hold further links."""
    for embed in filter(is_reply_embed, repost.payload.get("embeds") or ()):
        if link := _REPLY_LINK.search(embed.get("description", "")):
            return int(link[1])
    return None


def webhook_name(message: Message) -> str:
    return _INVISIBLE.sub("", message.author.name)


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)))


def name_key(name: str) -> str:
    """Makes one name of “Mirri ☕” and “mirri”."""
    return " ".join(words_of(name)).casefold()
