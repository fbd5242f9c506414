"""Serialises a message, so that it can be stored in a row while it waits."""

import json

from django.utils import timezone

from tomori.discord.events import Message


def pack(message: Message) -> str:
    # What it replies to is somebody else's text, of which only the author is needed.
    target = message.payload.get("referenced_message")
    brief = target and {name: target[name] for name in ("id", "channel_id", "author")}
    return json.dumps(message.payload | {"guild_id": message.server_id, "referenced_message": brief})


def unpack(text: str) -> Message:
    return Message.from_payload(json.loads(text), timezone.now())
