"""Builds message bodies that fit Discord's limits and ping only whom we name."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tomori.core.text import shorten
from tomori.discord.events import Payload

MAX_CONTENT = 2000
MAX_EMBED_TITLE = 256
MAX_EMBED_DESCRIPTION = 4096
MAX_EMBED_FOOTER, MAX_EMBED_URL = 2048, 2048
MAX_EMBED_FIELDS, MAX_FIELD_NAME, MAX_FIELD_VALUE = 25, 256, 1024
MAX_EMBED = 6000
MAX_PINGS = 100
# Discord refuses a field whose name or value is empty.
BLANK = "\u200b"


class File(NamedTuple):
    name: str
    content: bytes
    alt_text: str = ""


def message_body(
    content: str = "",
    *,
    embeds: Sequence[Payload] = (),
    components: Sequence[Payload] = (),
    ping: Iterable[int] = (),
    ping_roles: Iterable[int] = (),
    reply_to: int | None = None,
) -> Payload:
    allowed_mentions: Payload = {"parse": []}
    for kind, ids in (("users", ping), ("roles", ping_roles)):
        if listed := sorted(set(map(str, ids))):
            allowed_mentions[kind] = listed[:MAX_PINGS]
    body: Payload = {"content": shorten(content, MAX_CONTENT), "allowed_mentions": allowed_mentions}
    body |= {name: list(parts) for name, parts in (("embeds", embeds), ("components", components)) if parts}
    if reply_to:
        body["message_reference"] = {"message_id": str(reply_to), "fail_if_not_exists": False}
        allowed_mentions["replied_user"] = False
    return body


def embed(
    *,
    title: str = "",
    description: str = "",
    color: int | None = None,
    fields: Sequence[tuple[str, str, bool]] = (),
    image: str = "",
    thumbnail: str = "",
    footer: str = "",
) -> Payload:
    """Each field is a name, a value and whether it is inline. Past Discord's total, the longest texts are shortened."""
    texts = [shorten(title, MAX_EMBED_TITLE), shorten(description, MAX_EMBED_DESCRIPTION)]
    texts.append(shorten(footer, MAX_EMBED_FOOTER))
    for name, value, _inline in fields:
        texts += [shorten(name.strip() or BLANK, MAX_FIELD_NAME), shorten(value.strip() or BLANK, MAX_FIELD_VALUE)]
    title, description, footer, *rest = _within_total(texts, MAX_EMBED)
    listed = zip(rest[::2], rest[1::2], fields, strict=True)
    parts = {
        "title": title,
        "description": description,
        "color": color,
        "fields": [{"name": name, "value": value, "inline": field[2]} for name, value, field in listed],
        "image": image and {"url": image},
        "thumbnail": thumbnail and {"url": thumbnail},
        "footer": footer and {"text": footer},
    }
    return {name: value for name, value in parts.items() if value not in ("", None, [])}


def _within_total(texts: list[str], total: int) -> list[str]:
    lengths = [len(text) for text in texts]
    longest = bisect_right(range(total + 1), total, key=lambda cap: sum(min(each, cap) for each in lengths)) - 1
    return [shorten(text, longest) for text in texts]
