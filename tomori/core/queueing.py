import logging
from typing import Any

from django.db import transaction

logger = logging.getLogger(__name__)


def wake(task: Any, *args: int | str, countdown: float | None = None) -> None:
    """Queue a task once the transaction commits. If the broker is down, a recovery job finds the task's row later."""

    def send() -> None:
        try:
            task.apply_async(args, countdown=countdown, retry=False)
        except Exception as error:
            logger.warning("Could not queue %s: %r", task.name, error)

    transaction.on_commit(send)
