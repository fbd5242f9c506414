from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from memory.documents.indexing import read_channel
from memory.documents.models import Document
from tomori.core.scheduler import HOUSEKEEPING, every

READ_EVERY = timedelta(minutes=15)
AT_ONCE = 5


@every(seconds=2, thread=HOUSEKEEPING)
def read_due_channels() -> None:
    due = Document.objects.exclude(source=Document.Source.TEXT).filter(
        due_at__lte=timezone.now(),
        server__has_bot=True,
        server__team__isnull=False,
        server__is_sandbox=not settings.DISCORD_TOKEN,
    )
    for document in due.select_related("server").order_by("due_at")[:AT_ONCE]:
        # Every process runs this job, and only one of them moves the date.
        if Document.objects.filter(pk=document.pk, due_at=document.due_at).update(due_at=timezone.now() + READ_EVERY):
            read_channel(document)
