"""A message as Discord draws it for a person, in plain text: names in place of ids, and its embeds and stickers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from proxy.audience import channels_visible_from
from proxy.message_kinds import is_reply_embed
from tomori.discord.events import Member, Message, Payload
from tomori.servers.models import Server

MENTION = re.compile(r"<@!?(\d{1,19})>")
ROLE_MENTION = re.compile(r"<@&(\d{1,19})>")
CHANNEL_MENTION = re.compile(r"<#(\d{1,19})>")
_MARKUP = re.compile(
    r"<(?:(?P<kind>@[!&]?|#)(?P<id>\d{1,19})|a?(?P<emoji>:\w+:)\d+|t:(?P<seconds>\d{1,11})(?::\w)?)>", re.ASCII
)


@dataclass(frozen=True)
class Names:
    people: dict[int, str]
    roles: dict[int, str]
    channels: dict[int, str]

    def fill_in(self, text: str) -> str:
        return _MARKUP.sub(self._drawn, text)

    def _drawn(self, markup: re.Match[str]) -> str:
        if markup["emoji"]:
            return markup["emoji"]
        if markup["seconds"]:
            return f"{datetime.fromtimestamp(int(markup['seconds']), UTC):%Y-%m-%d %H:%M} UTC"
        if markup["kind"] == "#":
            return f"#{self.channels.get(int(markup['id']), 'unknown-channel')}"
        if markup["kind"] == "@&":
            return f"@{self.roles.get(int(markup['id']), 'unknown-role').removeprefix('@')}"
        return f"@{self.people.get(int(markup['id']), 'someone')}"


def names_in(messages: Sequence[Message], server: Server | None, channel_id: int) -> Names:
    """For the readers of one channel, who are not told the name of a channel that some of them cannot see."""
    payloads = [payload for message in messages for payload in (message.payload, *message.forwarded)]
    mentioned = [Member.from_payload(user) for payload in payloads for user in payload.get("mentions") or ()]
    people = {person.id: person.name for person in (*mentioned, *(message.author for message in messages))}
    if server is None:
        return Names(people, {}, {})
    text = "\n".join(map(text_of, payloads))
    members = server.members.filter(account_id__in=people.keys() | ids_in(text, MENTION))
    roles = server.roles.filter(pk__in=ids_in(text, ROLE_MENTION), deleted=False)
    channels = channels_visible_from(server, channel_id, ids_in(text, CHANNEL_MENTION))
    return Names(
        people | dict(members.values_list("account_id", "name")),
        dict(roles.values_list("pk", "name")),
        {channel.pk: channel.name for channel in channels},
    )


def ids_in(text: str, mention: re.Pattern[str]) -> set[int]:
    return {number for number in map(int, mention.findall(text)) if number < 2**63}


def text_of(payload: Payload) -> str:
    """Of a message or a forwarded copy, with ids still in place."""
    parts = [
        payload.get("content") or "",
        *map(_attachment_text, payload.get("attachments") or ()),
        *(f"[sticker: {sticker.get('name', '')}]" for sticker in payload.get("sticker_items") or ()),
        *(f"[embed: {text}]" for embed in payload.get("embeds") or () if (text := _embed_text(embed))),
        *_component_texts(payload.get("components") or ()),
    ]
    if poll := payload.get("poll"):
        choices = [poll["question"], *(answer["poll_media"] for answer in poll.get("answers", ()))]
        parts.append(f"[poll: {' | '.join(choice.get('text', '') for choice in choices)}]")
    return " ".join(parts).strip()


def _attachment_text(file: Payload) -> str:
    alt_text = f", described as: {file['description']}" if file.get("description") else ""
    return f"[attached: {file.get('filename', 'a file')}{alt_text}]"


def _embed_text(embed: Payload) -> str:
    # PluralKit's embed quotes somebody else, whose privacy may not allow that.
    if is_reply_embed(embed):
        return ""
    parts = [
        embed.get("author", {}).get("name"),
        embed.get("title"),
        embed.get("description"),
        *(f"{field.get('name', '')}: {field.get('value', '')}" for field in embed.get("fields") or ()),
        embed.get("footer", {}).get("text"),
    ]
    return " | ".join(filter(None, parts))


def _component_texts(components: Sequence[Payload]) -> Iterator[str]:
    """Newer bots lay a message out in components, and leave its content empty."""
    for component in components:
        if text := component.get("content"):
            yield text
        yield from _component_texts(component.get("components") or ())
