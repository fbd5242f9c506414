"""How far behind the bot is, for `/healthz` and `tomori doctor`."""

from typing import NamedTuple

from django.db.models import Max, Min
from django.utils import timezone

from tomori.core import leases
from tomori.discord.connections import has_token
from tomori.discord.inbox import running_here
from tomori.discord.models import BotProcess, OutboxItem


class QueueAges(NamedTuple):
    """In seconds: of the oldest event from Discord not yet handled, and of the oldest write to it not yet sent."""

    inbox: float
    outbox: float


def queue_ages() -> QueueAges:
    now, sandbox = timezone.now(), not has_token()
    inbox = BotProcess.objects.filter(leases.unexpired(), is_sandbox=sandbox).aggregate(age=Max("queue_seconds"))["age"]
    # A bot cannot record its queue while the database is what holds it up.
    inbox = max([inbox or 0, *(each.age_seconds for each in running_here)])
    unsent = OutboxItem.objects.filter(settled_at=None, for_sandbox=sandbox, due_at__lte=now)
    oldest = unsent.aggregate(due=Min("due_at"))["due"] or now
    return QueueAges(round(inbox, 1), round((now - oldest).total_seconds(), 1))
