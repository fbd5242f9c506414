"""Celery only wakes workers: the work itself is a row in the database, which a task claims."""

import os
from typing import Any

from celery import Celery
from celery.signals import celeryd_after_setup, celeryd_init, worker_ready

from tomori.core.memory_use import freeze_loaded_objects, tune_memory_use

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tomori.settings")
# Django's system checks would load every view and admin page into each worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")


def make_app() -> Celery:
    made = Celery("tomori", set_as_current=False)
    made.config_from_object("django.conf:settings", namespace="CELERY")
    made.autodiscover_tasks()
    return made


app = make_app()
app.set_default()


@celeryd_init.connect
def tune_the_worker(**_: Any) -> None:
    tune_memory_use()


@celeryd_after_setup.connect
def check_before_taking_tasks(**_: Any) -> None:
    from tomori.management.base import exit_unless_database_is_current

    exit_unless_database_is_current()


@worker_ready.connect
def schedule_jobs_in_every_worker(**_: Any) -> None:
    from tomori.core.scheduler import Scheduler

    Scheduler().start()
    freeze_loaded_objects()
