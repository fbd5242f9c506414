"""Splits a document into passages, and stores them with their search terms."""

import re
import textwrap
from collections.abc import Iterator

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from memory.documents.messages import Written, readable_messages
from memory.documents.models import Document, Passage
from memory.documents.search import server_term
from memory.relevance import terms_of
from proxy.history import LineFilter
from tomori.core.text import storable
from tomori.discord import rest
from tomori.discord.events import Message
from tomori.discord.http import DiscordError
from tomori.discord.slash import language_for

PASSAGE_LENGTH = 800
# A shorter paragraph, such as a heading or an FAQ's question, is kept with the next.
SHORT_PARAGRAPH = 120
MAX_MESSAGES, MESSAGES_A_PAGE = 500, 100


def split(text: str) -> Iterator[str]:
    passage = ""
    for paragraph in re.split(r"\n\s*\n", storable(text)):
        for line in paragraph.splitlines():
            for part in textwrap.wrap(line, PASSAGE_LENGTH - SHORT_PARAGRAPH):
                if len(passage) + len(part) >= PASSAGE_LENGTH:
                    yield passage
                    passage = ""
                passage = f"{passage}\n{part}".strip()
        if len(passage) >= SHORT_PARAGRAPH and not passage.endswith(("?", ":")):
            yield passage
            passage = ""
    if passage:
        yield passage


def index(document: Document) -> None:
    """Call after saving a document, in the same transaction. A channel is read in the background."""
    _store(document, [Written(document.text)] if document.source == Document.Source.TEXT else [])
    Document.objects.filter(pk=document.pk).update(due_at=timezone.now(), read_at=None, error="")


def read_channel(document: Document, *, keep: LineFilter) -> None:
    unchanged = Document.objects.filter(pk=document.pk, source=document.source, channel_id=document.channel_id)
    try:
        written = readable_messages(_messages_of(document), document.server, keep=keep)
    except DiscordError as error:
        with translation.override(language_for(document.server.locale)):
            unchanged.update(error=_("The channel could not be read (%(error)s).") % {"error": error})
        if not error.is_temporary:
            document.passages.all().delete()
        return
    with transaction.atomic():
        if unchanged.update(read_at=timezone.now(), error=""):
            _store(document, written)


def _messages_of(document: Document) -> list[Message]:
    assert document.channel_id
    if document.source == Document.Source.PINS:
        return rest.pinned_messages(document.channel_id)
    found: list[Message] = []
    while len(found) < MAX_MESSAGES:
        page = rest.recent_messages(document.channel_id, limit=MESSAGES_A_PAGE, before=found[0].id if found else None)
        found[:0] = page
        if len(page) < MESSAGES_A_PAGE:
            break
    return found


def _store(document: Document, written: list[Written]) -> None:
    """Writes only what changed, since most channels are the same at each reading."""
    prefix = [server_term(document.server_id), *terms_of(document.title)]
    wanted = {
        (each.message_id, text, " ".join(dict.fromkeys([*prefix, *terms_of(text)]))): each
        for each in written
        for text in split(each.text)
    }
    stored = {(each.message_id, each.text, each.terms): each.pk for each in document.passages.all()}
    document.passages.filter(pk__in=[pk for key, pk in stored.items() if key not in wanted]).delete()
    Passage.objects.bulk_create(
        Passage(document=document, text=text, terms=terms, message_id=message_id, account_id=each.account_id)
        for (message_id, text, terms), each in wanted.items()
        if (message_id, text, terms) not in stored
    )
