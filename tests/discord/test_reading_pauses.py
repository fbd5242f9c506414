import asyncio

from tomori.discord.inbox import MAX_BATCH, Inbox


def put(inbox, count):
    for _ in range(count):
        inbox.put("MESSAGE_CREATE", {"guild_id": "1"})


def test_reading_pauses_for_one_servers_queue_but_only_once_for_each_batch():
    inbox = Inbox(sandbox=True)
    put(inbox, 2 * MAX_BATCH - 1)
    inbox.batch = inbox.next_round()
    assert not inbox.is_behind
    put(inbox, 1)
    assert inbox.is_behind

    # The inbox's thread is not running, as if the database were down.
    asyncio.run(inbox.catch_up())
    put(inbox, MAX_BATCH - 1)
    assert not inbox.is_behind
    put(inbox, 1)
    assert inbox.is_behind
