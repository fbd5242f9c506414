"""XP for messages: decided in memory for a whole batch, and written with its marks and rewards in one transaction."""

import random
from datetime import timedelta

from django.db import transaction

from graphs.events import Event
from graphs.levels.curves import MAX_XP
from graphs.levels.models import LevelSettings, MemberXp, PaidMessage
from graphs.levels.xp import level_ups
from graphs.live import fire
from tomori.discord.events import Message


@transaction.atomic
def earn_xp(server_id: int, messages: list[Message]) -> None:
    enabled = LevelSettings.objects.filter(pk=server_id, enabled=True, server__team__isnull=False)
    settings = enabled.select_for_update(of=["self"]).select_related("server").first()
    if settings is None:
        return
    paid = set(PaidMessage.objects.filter(pk__in=[message.id for message in messages]).values_list("pk", flat=True))
    stored = settings.server.xp.filter(account_id__in={message.author.id for message in messages})
    standings = {account_id: (xp, at) for account_id, xp, at in stored.values_list("account_id", "xp", "earned_at")}
    cooldown = timedelta(seconds=settings.cooldown_seconds)
    earning: list[Message] = []
    events: list[tuple[str, Event]] = []
    for message in messages:
        xp, earned_at = standings.get(message.author.id, (0, None))
        if message.id in paid or (cooldown and earned_at and message.received_at - earned_at < cooldown):
            continue
        paid.add(message.id)
        earning.append(message)
        new_xp = min(xp + random.randint(settings.xp_min, settings.xp_max), MAX_XP)
        standings[message.author.id] = (new_xp, message.received_at)
        reached = level_ups(message.author, xp, new_xp, message.channel_id)
        events += [(f"level:{message.id}:{event.values['level']}", event) for event in reached]
    PaidMessage.objects.bulk_create(PaidMessage(id=message.id, at=message.received_at) for message in earning)
    rows = [
        MemberXp(server_id=server_id, account_id=earner, xp=standings[earner][0], earned_at=standings[earner][1])
        for earner in {message.author.id for message in earning}
    ]
    MemberXp.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["server", "account_id"], update_fields=["xp", "earned_at"]
    )
    if events:
        fire(settings.server, events)
