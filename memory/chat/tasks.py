from celery import shared_task


@shared_task
def take_turn(channel_id: int) -> None:
    # Imported late, since the modules that it runs queue this task.
    from memory.chat.turn_worker import answer_next

    answer_next(channel_id)
