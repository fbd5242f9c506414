"""Regular jobs: picking up work whose process died, and pruning. An app declares them in its `jobs.py`.

The bot and every worker run them all, so a job must be safe to run twice at once.
"""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection

from tomori.core.database import reconnecting
from tomori.core.offers import import_offered

logger = logging.getLogger(__name__)

Job = Callable[[], object]
TICK_SECONDS = 0.5

# Each kind of job has its own thread, so that a long job delays only jobs of the same kind.
TIMERS, RECOVERY, HOUSEKEEPING = "timers", "recovery", "housekeeping"
LONGEST_RECOVERY_SECONDS = 10

_intervals: dict[str, dict[Job, float]] = {TIMERS: {}, RECOVERY: {}, HOUSEKEEPING: {}}


def every(*, seconds: float, thread: str = "") -> Callable[[Job], Job]:
    """Unless a thread is named, a rare job counts as housekeeping."""

    def register(job: Job) -> Job:
        _intervals[thread or (RECOVERY if seconds <= LONGEST_RECOVERY_SECONDS else HOUSEKEEPING)][job] = seconds
        return job

    return register


class Scheduler:
    def __init__(self) -> None:
        import_offered("jobs")
        self.stopping = threading.Event()
        self.threads = [
            threading.Thread(target=self.run, args=[jobs], name=name, daemon=True) for name, jobs in _intervals.items()
        ]

    def start(self) -> None:
        for thread in self.threads:
            thread.start()

    def run(self, intervals: dict[Job, float]) -> None:
        due = dict.fromkeys(intervals, 0.0)
        while not self.stopping.wait(TICK_SECONDS):
            for job in [job for job, moment in due.items() if moment <= time.monotonic()]:
                due[job] = time.monotonic() + intervals[job]
                try:
                    with reconnecting():
                        job()
                except Exception:
                    logger.exception("The job %s failed", job.__name__)
        connection.close()

    def stop(self) -> None:
        self.stopping.set()
        for thread in self.threads:
            thread.join()
