import pytest
from celery.signals import before_task_publish, task_postrun

from tests.support.waiting import until
from tomori.ops.workers import start_workers

unfinished = set()


@before_task_publish.connect
def note_task(headers, **_):
    unfinished.add(headers["id"])


@task_postrun.connect
def forget_task(task_id, **_):
    unfinished.discard(task_id)


def wait_for_tasks():
    until(lambda: not unfinished, 60)


@pytest.fixture(scope="session")
def celery_workers():
    workers = start_workers()
    yield
    for worker in workers:
        worker.stop()


@pytest.fixture
def workers(transactional_db, celery_workers):
    yield
    # A task that outlived its test would write into the next one's database.
    wait_for_tasks()
