from types import SimpleNamespace

import pytest
from celery.signals import before_task_publish, task_postrun

from tests.support.waiting import until
from tomori.core.memory_broker import Channel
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


@pytest.fixture(autouse=True)
def broker(monkeypatch):
    """Workers outlive the test that started them, and must not race a later one that runs its tasks itself."""
    state, put = SimpleNamespace(delivers=False), Channel._put
    monkeypatch.setattr(Channel, "_put", lambda *args, **options: state.delivers and put(*args, **options))
    return state


@pytest.fixture
def workers(transactional_db, celery_workers, broker):
    unfinished.clear()
    broker.delivers = True
    yield
    # A task that outlived its test would write into the next one's database.
    wait_for_tasks()
