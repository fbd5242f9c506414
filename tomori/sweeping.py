"""Regular jobs: picking up work whose process died, and pruning. An app declares them in its `sweeps.py`.

The bot and every worker run them all, so a job must be safe to run twice at once.
"""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection

from tomori.database import reconnecting
from tomori.discovery import discover

logger = logging.getLogger(__name__)

Job = Callable[[], object]
TICK_SECONDS = 0.5

_intervals: dict[Job, float] = {}


def every(*, seconds: float) -> Callable[[Job], Job]:
    def register(job: Job) -> Job:
        _intervals[job] = seconds
        return job

    return register


class Sweeper(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="sweeper", daemon=True)
        self.stopping = threading.Event()
        discover("sweeps")

    def run(self) -> None:
        due = dict.fromkeys(_intervals, 0.0)
        while not self.stopping.wait(TICK_SECONDS):
            for job in [job for job, moment in due.items() if moment <= time.monotonic()]:
                due[job] = time.monotonic() + _intervals[job]
                try:
                    with reconnecting():
                        job()
                except Exception:
                    logger.exception("The sweep %s failed", job.__name__)
        connection.close()

    def stop(self) -> None:
        self.stopping.set()
        self.join()
