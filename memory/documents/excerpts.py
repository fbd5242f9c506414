"""The parts of a server's documents that answer a question, and that everyone in the asker's channel may read."""

import contextlib
from dataclasses import dataclass

from django.utils import timezone

from memory.documents.indexing import split
from memory.documents.messages import Written, readable_messages
from memory.documents.models import Document
from memory.documents.search import search
from proxy.audience import channels_visible_from
from proxy.history import Line, LineFilter
from tomori.discord import rest
from tomori.discord.http import DiscordError
from tomori.servers.models import Server

MAX_EXCERPTS = 4


@dataclass(frozen=True)
class Excerpt:
    title: str
    text: str
    link: str
    line: Line | None = None


def excerpts_for(question: str, server: Server, channel_id: int, *, keep: LineFilter) -> list[Excerpt]:
    documents = _readable_from(server, channel_id)
    passages = search(question, server.pk, documents, limit=MAX_EXCERPTS) if documents else []
    current: dict[int, Written | None] = {}
    excerpts = []
    for passage in passages:
        document, message_id = documents[passage.document_id], passage.message_id
        if message_id is None:
            excerpts.append(Excerpt(document.title, passage.text, document.link or _address(document)))
            continue
        if message_id not in current:
            current[message_id] = _as_it_is_now(document, message_id, server, keep)
        if (written := current[message_id]) and passage.text in split(written.text):
            excerpts.append(Excerpt(document.title, passage.text, f"{_address(document)}/{message_id}", written.line))
        elif document.read_at:
            Document.objects.filter(pk=document.pk).update(due_at=timezone.now())
    return excerpts


def _readable_from(server: Server, channel_id: int) -> dict[int, Document]:
    documents = list(server.documents.defer("text"))
    visible = channels_visible_from(server, channel_id, {each.channel_id for each in documents if each.channel_id})
    allowed = {None, *(channel.pk for channel in visible if not channel.hidden)}
    return {each.pk: each for each in documents if each.channel_id in allowed}


def _address(document: Document) -> str:
    return f"https://discord.com/channels/{document.server_id}/{document.channel_id}" if document.channel_id else ""


def _as_it_is_now(document: Document, message_id: int, server: Server, keep: LineFilter) -> Written | None:
    """Since it was indexed, it may have been edited, unpinned or deleted, or its writer become more private."""
    with contextlib.suppress(DiscordError):
        message = rest.fetch_message(document.channel_id or 0, message_id)
        if document.source != Document.Source.PINS or message.payload.get("pinned"):
            return next(iter(readable_messages([message], server, keep=keep)), None)
    return None
