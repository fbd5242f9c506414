"""Quick tasks, on a queue that no model call shares. They import late, since the modules that they run queue them."""

from datetime import datetime

from celery import shared_task


@shared_task(name="graphs.tasks.fire_reaction")
def fire_reaction(server: int, channel: int, message: int, account: int, emoji: str, is_added: int, at: str) -> None:
    from graphs.runtime import reaction_events

    ids = server, channel, message, account
    reaction_events.fire_with_message(ids, emoji, bool(is_added), datetime.fromisoformat(at))
