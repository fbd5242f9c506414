"""Puts a turn's answer in the outbox, in as many messages as it needs."""

import re

from django.conf import settings
from django.db.models import QuerySet

from memory.chat.models import Turn
from tomori.discord import outbox
from tomori.discord.messages import MAX_CONTENT, message_body
from tomori.discord.models import Effect
from tomori.discord.slash import language_for
from tomori.servers.models import Server

FENCE = "```"
# Leaves room to close a code block, and to open it again in the next part.
PART_LENGTH = MAX_CONTENT - 40


def language_of(server: Server | None) -> str:
    return language_for(server.locale) if server else settings.LANGUAGE_CODE


def send_reply(turn: Turn, text: str, footer: str = "") -> None:
    parts = split(text)
    if parts and footer and len(parts[-1]) + len(footer) < MAX_CONTENT:
        parts[-1] += f"\n{footer}"
    else:
        parts += split(footer)
    for index, part in enumerate(parts):
        body = message_body(part, reply_to=None if index else turn.message_id)
        outbox.send_message(f"{_key(turn)}{index}", turn.server, turn.channel_id, body, about=turn.account_id)


def cancel_reply(turn: Turn) -> bool:
    """Only as a whole, and only if its first part was never tried."""
    if not outbox.cancel(Effect.objects.filter(key=f"{_key(turn)}0")):
        return False
    outbox.cancel(unsent_in(turn.channel_id).filter(key__startswith=_key(turn)))
    return True


def unsent_in(channel_id: int) -> QuerySet[Effect]:
    return Effect.objects.filter(lane=f"channel:{channel_id}", settled_at=None)


def _key(turn: Turn) -> str:
    return f"chat:{turn.line_id}:{turn.attempt}:"


def split(text: str) -> list[str]:
    """At a paragraph, a line, a sentence or a word, whichever is the first to give a part of a fair size."""
    parts, rest = [], text.strip()
    while len(rest) > MAX_CONTENT:
        breaks = ((rest.rfind(mark, PART_LENGTH // 2, PART_LENGTH), mark) for mark in ("\n\n", "\n", ". ", "。", " "))
        cut = next((at + len(mark) for at, mark in breaks if at > 0), PART_LENGTH)
        part, rest = rest[:cut].rstrip(), rest[cut:].lstrip("\n")
        if len(fences := re.findall(rf"{FENCE}\w{{0,20}}", part)) % 2:
            part, rest = f"{part}\n{FENCE}", f"{fences[-1]}\n{rest}"
        parts.append(part)
    return [part for part in (*parts, rest) if part.strip()]
