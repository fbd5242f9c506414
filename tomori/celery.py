"""Celery only wakes workers: the work itself is a row in the database, which a task claims."""

import os
from typing import Any

from celery import Celery
from celery.signals import celeryd_after_setup, worker_ready

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tomori.settings")


def make_app() -> Celery:
    made = Celery("tomori", set_as_current=False)
    made.config_from_object("django.conf:settings", namespace="CELERY")
    made.autodiscover_tasks()
    return made


app = make_app()
app.set_default()


@celeryd_after_setup.connect
def check_before_taking_tasks(**_: Any) -> None:
    from tomori.management.base import exit_unless_database_is_current

    exit_unless_database_is_current()


@worker_ready.connect
def schedule_jobs_in_every_worker(**_: Any) -> None:
    from tomori.core.scheduler import Scheduler

    Scheduler().start()
