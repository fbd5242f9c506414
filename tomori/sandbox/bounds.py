"""Discord's bounds on a message and its embeds."""

from collections.abc import Iterator

from tomori.sandbox.component_bounds import check_components
from tomori.sandbox.lengths import at_most, between, check_address, within
from tomori.sandbox.world import ApiError, Json, invalid

CONTENTS = ("embeds", "attachments", "components", "sticker_ids", "sticker_items", "message_snapshots")


def check_body(body: Json) -> None:
    content = body.get("content") or ""
    if not content.strip() and not any(body.get(name) for name in CONTENTS):
        raise ApiError(400, 50006, "Cannot send an empty message")
    at_most("content", content, 2000)
    at_most("nonce", str(body.get("nonce", "")), 25)
    at_most("attachments", body.get("attachments") or [], 10)
    for attachment in body.get("attachments") or []:
        at_most("attachments.description", attachment.get("description") or "", 1024)
    at_most("sticker_ids", body.get("sticker_ids") or [], 3)
    _check_embeds(body.get("embeds") or [])
    check_components(body)
    allowed = body.get("allowed_mentions") or {}
    for kind in ("users", "roles"):
        at_most(f"allowed_mentions.{kind}", allowed.get(kind) or [], 100)
        if kind in allowed.get("parse", []) and allowed.get(kind):
            raise invalid("parse and a list of ids are mutually exclusive.")


def _check_embeds(embeds: list[Json]) -> None:
    at_most("embeds", embeds, 10)
    total = 0
    for embed in embeds:
        texts = [(name, text.strip(), limit) for name, text, limit in _embed_texts(embed)]
        for name, text, limit in texts:
            (between if name.startswith("fields") else at_most)(f"embeds.{name}", text, limit)
        total += (length := sum(len(text) for _name, text, _limit in texts))
        if not length and not embed.get("image") and not embed.get("thumbnail"):
            raise invalid("embeds.description: This field is required")
        at_most("embeds.fields", embed.get("fields", []), 25)
        within("embeds.color", embed.get("color") or 0, 0, 0xFFFFFF)
        _check_addresses(embed)
    if total > 6000:
        raise invalid("embeds: Embed size exceeds maximum size of 6000")


def _check_addresses(embed: Json) -> None:
    for name, part in (("url", embed), ("author.url", embed.get("author", {}))):
        if "url" in part:
            check_address(f"embeds.{name}", part["url"], 2048)
    for name, key in (("image", "url"), ("thumbnail", "url"), ("author", "icon_url"), ("footer", "icon_url")):
        if key in embed.get(name, {}):
            check_address(f"embeds.{name}.{key}", embed[name][key], 2048, ("http", "https", "attachment"))


def _embed_texts(embed: Json) -> Iterator[tuple[str, str, int]]:
    yield "title", embed.get("title", ""), 256
    yield "description", embed.get("description", ""), 4096
    yield "footer.text", embed.get("footer", {}).get("text", ""), 2048
    yield "author.name", embed.get("author", {}).get("name", ""), 256
    for field in embed.get("fields", []):
        yield "fields.name", field.get("name", ""), 256
        yield "fields.value", field.get("value", ""), 1024
