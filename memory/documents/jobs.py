from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory.chat.places import place_of
from memory.documents.indexing import read_channel
from memory.documents.models import Document, Passage
from tomori.core.database import delete_in_batches
from tomori.core.scheduler import HOUSEKEEPING, every
from tomori.discord.connections import connections_here

READ_EVERY = timedelta(minutes=15)
AT_ONCE = 5


@every(seconds=2, thread=HOUSEKEEPING, if_any=[Document.objects.exclude(source=Document.Source.TEXT)])
def read_due_channels() -> None:
    due = Document.objects.exclude(source=Document.Source.TEXT).filter(
        due_at__lte=timezone.now(),
        server__has_bot=True,
        server__team__isnull=False,
        server__is_sandbox__in=[each.is_sandbox for each in connections_here()],
    )
    for document in due.select_related("server").order_by("due_at")[:AT_ONCE]:
        # Every process runs this job, and only one of them moves the date.
        unclaimed = Document.objects.filter(pk=document.pk, due_at=document.due_at)
        if unclaimed.update(due_at=timezone.now() + READ_EVERY) and (place := place_of(document.server_id)):
            read_channel(document, keep=place.unblocked)


@every(seconds=300)
def forget_channels_out_of_reach() -> None:
    """The bot can no longer see whether those messages have been deleted."""
    unread = Q(document__server__has_bot=False) | Q(document__server__team=None)
    delete_in_batches(Passage.objects.filter(unread, message_id__isnull=False))


def reposts_in_documents() -> QuerySet[Passage, Any]:
    return Passage.objects.filter(message_id__isnull=False).values("message_id")


needed_reposts = [reposts_in_documents]
