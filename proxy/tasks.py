"""Quick tasks, on a queue that no model call shares. They import late, since the modules that they run queue them."""

from celery import shared_task


@shared_task
def end_wait(message_id: int) -> None:
    from proxy import waits

    waits.end_wait(message_id)


@shared_task
def look_up(message_id: int, attempts: int) -> None:
    from proxy import lookups

    lookups.try_lookup(message_id, attempts)


@shared_task
def check_links(account_id: int) -> None:
    from proxy import links

    links.check_systems_of(account_id)
