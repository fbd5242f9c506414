from collections.abc import Iterator

from django.conf import settings
from django.db import DatabaseError, connection

from tomori.celery import app
from tomori.encryption import count_unreadable
from tomori.installation.keys import WrongKey, is_right_key
from tomori.installation.upgrading import Schema
from tomori.ops.doctor import Finding
from tomori.ops.health import redis_fault


def check_database() -> Iterator[Finding]:
    try:
        schema = Schema()
    except DatabaseError as error:
        fix = "Check that it is running, and that DATABASE_URL is right."
        yield Finding("Database", "failed", f"It does not answer ({error}). {fix}")
        return
    if schema.unknown:
        yield Finding("Database", "failed", "A later release has upgraded it. Use that release, or restore a backup.")
        return
    if schema.missing:
        yield Finding("Database", "failed", "It is not up to date. Run `tomori migrate`, or start `tomori serve`.")
        return
    yield Finding("Database", "ok", f"{connection.display_name} answers and is up to date.")
    if not is_right_key(schema.models()):
        yield Finding("Encryption key", "failed", str(WrongKey()))
    elif lost := count_unreadable():
        fix = "Put the old encryption.key back in the data folder. Without it they read as empty."
        yield Finding("Encryption key", "failed", f"It does not open {lost} of the stored keys and memories. {fix}")
    else:
        yield Finding("Encryption key", "ok", "It opens every stored key and memory.")


def check_queue() -> Iterator[Finding]:
    if not settings.REDIS_URL:
        yield Finding("Queue", "ok", "With no REDIS_URL, the queue and its workers live inside `tomori serve`.")
        return
    if error := redis_fault():
        yield Finding("Queue", "failed", f"Redis does not answer ({error}). Start it, or correct REDIS_URL.")
        return
    workers = app.control.inspect(timeout=3).active_queues() or {}
    served = {queue["name"] for queues in workers.values() for queue in queues}
    if unserved := [name for name in settings.CELERY_TASK_QUEUES if name not in served]:
        commands = " and ".join(f"`celery -A tomori worker -Q {name} -n {name}@%h`" for name in unserved)
        yield Finding("Queue", "failed", f"A queue has no worker. Start {commands}.")
    else:
        yield Finding("Queue", "ok", f"Redis answers, and every queue has a worker ({len(workers)} in all).")


checkups = [check_database, check_queue]
