"""How often each card ran and failed. A row holds one day, so reading them does not depend on the number of runs."""

from collections.abc import Collection, Mapping
from datetime import date
from typing import Any

from django.db import connection
from django.db.models import Sum

from graphs.models import CardCount


def add(graph_id: int, day: date, ran: Collection[str], failed: Mapping[str, int]) -> None:
    """One statement. It is written out, because the ORM's upsert can replace a number but not add to it."""
    if not (cards := sorted({*ran, *failed})):
        return
    table, stored_day = CardCount._meta.db_table, connection.ops.adapt_datefield_value(day)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} (graph_id, card, day, ran, failed) "
            f"VALUES {', '.join(['(%s, %s, %s, %s, %s)'] * len(cards))} ON CONFLICT (graph_id, card, day) "
            f"DO UPDATE SET ran = {table}.ran + excluded.ran, failed = {table}.failed + excluded.failed",
            [each for card in cards for each in (graph_id, card, stored_day, int(card in ran), failed.get(card, 0))],
        )


def counts_of(graph_id: int) -> list[Any]:
    """For each card that has any: `card`, `runs` and `failures`, over the days that the log keeps."""
    by_card = CardCount.objects.filter(graph=graph_id).values("card").order_by("card")
    return list(by_card.annotate(runs=Sum("ran"), failures=Sum("failed")))
