"""Builds message bodies that fit Discord's limits and ping only whom we name."""

from collections.abc import Iterable, Sequence

from tomori.core.text import shorten
from tomori.discord.events import Payload

MAX_CONTENT = 2000
MAX_EMBED_TITLE = 256
MAX_EMBED_DESCRIPTION = 4096


def message_body(
    content: str = "", *, embeds: Sequence[Payload] = (), ping: Iterable[int] = (), reply_to: int | None = None
) -> Payload:
    allowed_mentions: Payload = {"parse": []}
    if users := sorted({str(account_id) for account_id in ping}):
        allowed_mentions["users"] = users[:100]
    body: Payload = {"content": shorten(content, MAX_CONTENT), "allowed_mentions": allowed_mentions}
    if embeds:
        body["embeds"] = list(embeds)
    if reply_to:
        body["message_reference"] = {"message_id": str(reply_to), "fail_if_not_exists": False}
        allowed_mentions["replied_user"] = False
    return body


def embed(*, title: str = "", description: str = "", color: int | None = None) -> Payload:
    parts = {
        "title": shorten(title, MAX_EMBED_TITLE),
        "description": shorten(description, MAX_EMBED_DESCRIPTION),
        "color": color,
    }
    return {name: value for name, value in parts.items() if value not in ("", None)}
