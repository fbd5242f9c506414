"""The pictures that the bot has uploaded. Discord keeps them on its CDN, and not in the message."""

import base64
import hashlib

from tomori.sandbox.world import Json, World

# The whole state is written to disk at each change, so few are kept.
KEPT = 30
TYPES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg"}


def describe_upload(content: bytes) -> Json:
    kind = next((kind for start, kind in TYPES.items() if content.startswith(start)), None)
    if kind is None:
        return {"text": content.decode(errors="replace")}
    return {"content_type": kind, "size": len(content), "base64": base64.b64encode(content).decode()}


def store_uploads(world: World, body: Json) -> None:
    """Leaves each picture's key in its attachment."""
    stored = world.state.setdefault("pictures", {})
    for attachment in body.get("attachments") or ():
        if encoded := attachment.pop("base64", None):
            key = attachment["picture"] = hashlib.sha256(encoded.encode()).hexdigest()
            stored.pop(key, None)
            stored[key] = {"content_type": attachment["content_type"], "base64": encoded}
    for key in list(stored)[:-KEPT]:
        del stored[key]


def find(world: World, key: str) -> tuple[bytes, str] | None:
    """Its bytes and its type."""
    found = world.state.get("pictures", {}).get(key)
    return (base64.b64decode(found["base64"]), found["content_type"]) if found else None
