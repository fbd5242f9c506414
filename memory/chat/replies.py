"""Puts a turn's answer in the outbox, in as many messages as it needs."""

import re
from collections.abc import Sequence

from django.conf import settings
from django.db.models import QuerySet

from memory.chat.models import Turn
from tomori.discord import outbox
from tomori.discord.messages import MAX_CONTENT, message_body
from tomori.discord.models import OutboxItem
from tomori.discord.slash import language_for
from tomori.servers.models import Server

# Discord's small print. Only the application writes lines that start like this.
CONFIRMATION, CITATION = "-# 📝 ", "-# 📖 "
_SMALL_PRINT = re.compile(r"^[^\S\n]*-#\s*[📝📖].*$", re.MULTILINE)
FENCE = "```"
# Leaves room to close a code block, and to open it again in the next part.
PART_LENGTH = MAX_CONTENT - 40


def language_of(server: Server | None) -> str:
    return language_for(server.locale) if server else settings.LANGUAGE_CODE


def send_reply(turn: Turn, text: str, outcomes: Sequence[str] = (), citations: Sequence[str] = ()) -> OutboxItem | None:
    """Each citation and outcome is in small print, on a line that is never split.

    Returns the outbox item that holds the first confirmation.
    """
    parts, confirming = split(text), None
    for line in [*(CITATION + each for each in citations), *(CONFIRMATION + each for each in outcomes)]:
        if parts and len(parts[-1]) + len(line) < MAX_CONTENT and parts[-1].count(FENCE) % 2 == 0:
            parts[-1] += f"\n{line}"
        else:
            parts.append(line)
        if confirming is None and line.startswith(CONFIRMATION):
            confirming = len(parts) - 1
    effects = []
    for index, part in enumerate(parts):
        body = message_body(part, reply_to=None if index else turn.message_id)
        key = f"{_key(turn)}{index}"
        sent = outbox.send_message(key, turn.server, turn.channel_id, body, about=turn.account_id, asked_for=True)
        effects.append(sent)
    return None if confirming is None else effects[confirming]


def without_small_print(text: str) -> str:
    """Removes citations and confirmations.

    Confirmations quote memories, which must not reach a later prompt through the channel's history.
    """
    return _SMALL_PRINT.sub("", text).strip()


def delete_reply(turn: Turn) -> None:
    parts = OutboxItem.objects.filter(account_id=turn.account_id, key__startswith=_key(turn))
    outbox.cancel(parts)
    for part in parts.exclude(state__in=[OutboxItem.State.CANCELLED, OutboxItem.State.FAILED]):
        outbox.delete_message(part)


def cancel_reply(turn: Turn) -> bool:
    """Cancels all parts of the reply, but only if sending its first part was never tried."""
    if not outbox.cancel(OutboxItem.objects.filter(key=f"{_key(turn)}0")):
        return False
    outbox.cancel(unsent_in(turn.channel_id).filter(key__startswith=_key(turn)))
    return True


def unsent_in(channel_id: int) -> QuerySet[OutboxItem]:
    return OutboxItem.objects.filter(lane=f"channel:{channel_id}", settled_at=None)


def _key(turn: Turn) -> str:
    return f"chat:{turn.line_id}:{turn.attempts}:"


def line_id_of(effect_key: str) -> int | None:
    """The id of the line that an outbox item answers, or None if the item is not a chat reply."""
    return int(effect_key.split(":")[1]) if effect_key.startswith("chat:") else None


def split(text: str) -> list[str]:
    """Cuts at a paragraph, else a line, a sentence or a word: the first of these that gives a long enough part."""
    parts, rest = [], text.strip()
    while len(rest) > MAX_CONTENT:
        breaks = ((rest.rfind(mark, PART_LENGTH // 2, PART_LENGTH), mark) for mark in ("\n\n", "\n", ". ", "。", " "))
        cut = next((at + len(mark) for at, mark in breaks if at > 0), PART_LENGTH)
        part, rest = rest[:cut].rstrip(), rest[cut:].lstrip("\n")
        if len(fences := re.findall(rf"{FENCE}\w{{0,20}}", part)) % 2:
            part, rest = f"{part}\n{FENCE}", f"{fences[-1]}\n{rest}"
        parts.append(part)
    return [part for part in (*parts, rest) if part.strip()]
