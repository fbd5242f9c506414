"""Celery workers as threads of this process, for `tomori serve`."""

import threading
from typing import Any

from django.conf import settings

from tomori.celery import app, make_app


def start_workers() -> list[Any]:
    """One worker for each queue, so that a full pool of model calls cannot delay a wait."""
    app.loader.import_default_modules()
    app.finalize()
    workers = []
    for index, queue in enumerate(settings.CELERY_TASK_QUEUES):
        # A Celery app has one selection of queues, so each further worker needs an app of its own.
        worker_app: Any = make_app() if index else app
        worker = worker_app.WorkController(
            hostname=f"{queue}@tomori",
            queues=[queue],
            pool_cls="threads",
            concurrency=settings.CELERY_WORKER_CONCURRENCY,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
        )
        threading.Thread(target=worker.start, name=f"worker-{queue}", daemon=True).start()
        workers.append(worker)
    return workers
