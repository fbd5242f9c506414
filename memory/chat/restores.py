from memory.chat.models import Turn
from memory.chat.turns import OPEN
from tomori.discord import restores as outbox
from tomori.discord.models import OutboxItem


def drop_unfinished_answers() -> None:
    """After a restore these answers are out of date, so they are dropped and not held for an admin."""
    Turn.objects.filter(state__in=OPEN).update(state=Turn.State.DROPPED, message="")
    outbox.drop(OutboxItem.objects.filter(state=OutboxItem.State.HELD, key__startswith="chat:"))


on_restore = [drop_unfinished_answers]
