from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from tomori.teams.models import User

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has Django's own pool"),
]


def as_a_request(work):
    """In a thread of its own, whose connection is closed at the end. Returns SQLite's connection too."""

    def run():
        try:
            return work(), connection.connection
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


def test_the_next_request_gets_the_connection_and_sees_later_writes_despite_an_unfinished_read():
    User.objects.bulk_create(User(username=name) for name in "abcde")

    def read_one():
        next(rows := User.objects.iterator(1))
        return rows

    _still_referenced, first = as_a_request(read_one)
    User.objects.create(username="f")
    assert as_a_request(User.objects.count) == (6, first)


def test_a_transaction_that_was_left_open_is_not_handed_on():
    def write_and_leave():
        transaction.atomic().__enter__()
        User.objects.create(username="a")

    _, first = as_a_request(write_and_leave)
    count, second = as_a_request(User.objects.count)
    assert count == 0
    assert second is not first
