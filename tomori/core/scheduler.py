"""Regular jobs: picking up work whose process died, and pruning. An app declares them in its `jobs.py`.

The bot and every worker run them all, so a job must be safe to run twice at once.
"""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from django.db import Error, connection
from django.db.models import QuerySet

from tomori.core.database import reconnecting
from tomori.core.offers import import_offered

logger = logging.getLogger(__name__)

Job = Callable[[], object]
TICK_SECONDS = 0.5

# Each kind of job has its own thread, so that a long job delays only jobs of the same kind.
TIMERS, RECOVERY, HOUSEKEEPING = "timers", "recovery", "housekeeping"
LONGEST_RECOVERY_SECONDS = 10

_intervals: dict[str, dict[Job, float]] = {TIMERS: {}, RECOVERY: {}, HOUSEKEEPING: {}}
_needed_rows: dict[Job, Sequence[QuerySet[Any]]] = {}


def every(*, seconds: float, thread: str = "", if_any: Sequence[QuerySet[Any]] = ()) -> Callable[[Job], Job]:
    """Unless a thread is named, a rare job counts as housekeeping.

    With `if_any`, the job is skipped while those are all empty. They are compiled once, so none may name the time.
    """

    def register(job: Job) -> Job:
        _intervals[thread or (RECOVERY if seconds <= LONGEST_RECOVERY_SECONDS else HOUSEKEEPING)][job] = seconds
        if if_any:
            _needed_rows[job] = if_any
        return job

    return register


@cache
def _has_rows_sql(job: Job) -> tuple[str, list[Any]]:
    compiled = [rows.order_by().values("pk").query.sql_with_params() for rows in _needed_rows[job]]
    return " OR ".join(f"EXISTS ({sql})" for sql, _ in compiled), [each for _, params in compiled for each in params]


def jobs_with_work(jobs: list[Job]) -> list[Job]:
    """One statement for all of them. Building each job's own queries was most of what an idle Tomori did."""
    checks = {job: _has_rows_sql(job) for job in jobs if job in _needed_rows}
    if not checks:
        return jobs
    with connection.cursor() as cursor:
        columns = ", ".join(sql for sql, _ in checks.values())
        cursor.execute(f"SELECT {columns}", [each for _, params in checks.values() for each in params])
        has_rows = dict(zip(checks, cursor.fetchone(), strict=True))
    return [job for job in jobs if has_rows.get(job, True)]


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
            now = time.monotonic()
            jobs = [job for job, moment in due.items() if moment <= now]
            due |= {job: now + intervals[job] for job in jobs}
            # If the database fails, each job reports that itself.
            with suppress(Error), reconnecting():
                jobs = jobs_with_work(jobs)
            for job in jobs:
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
