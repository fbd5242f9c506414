from memory.chat.models import Turn
from memory.chat.turns import OPEN
from tomori.discord import restores as outbox
from tomori.discord.models import OutboxItem


def drop_unfinished_answers() -> None:
    """The conversation has moved on, and an answer is not for an admin to decide about."""
    Turn.objects.filter(state__in=OPEN).update(state=Turn.State.DROPPED, message="")
    outbox.drop(OutboxItem.objects.filter(state=OutboxItem.State.HELD, key__startswith="chat:"))


on_restore = [drop_unfinished_answers]
