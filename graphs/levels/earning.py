"""XP for messages: decided in memory for a whole batch, and written with its marks and rewards in one transaction."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from random import random

from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from graphs.levels.cooldowns import Cooldowns
from graphs.levels.payouts import Payout, pays_xp
from graphs.levels.rules import multiplied, rules_in
from graphs.levels.xp import settings_of
from tomori.core import bulk
from tomori.discord.events import Message
from tomori.servers.configuration import Configuration

# By server id, oldest first.
Batches = Mapping[int, list[Message]]


def may_earn(configuration: Configuration, messages: list[Message]) -> list[Message]:
    """Decided in memory, so that a message that cannot earn never reaches the database."""
    if not pays_xp(configuration):
        return []
    rules, cooldowns = rules_in(configuration), configuration.get(Cooldowns)
    if cooldowns.earned_ms:
        messages = [each for each in messages if not cooldowns.covers(each.author.id, milliseconds(each))]
    if rules.roles or rules.channels:
        messages = [
            each for each in messages if rules.multiplier(each.author.role_ids, each.channel_id, each.received_at)
        ]
    return messages


def milliseconds(message: Message) -> int:
    return int(message.received_at.timestamp() * 1000)


def earn_xp(batches: Batches) -> None:
    """A replay is rare, so the marks are read only once one of them has turned out to exist."""
    try:
        _earn(batches)
    except IntegrityError:
        _earn({server_id: unpaid(batch) for server_id, batch in batches.items()})


@transaction.atomic
def _earn(batches: Batches) -> None:
    payout = Payout({server_id: {each.author.id for each in batch} for server_id, batch in batches.items()})
    pay_for_messages(payout, batches)
    payout.finish()


def pay_for_messages(payout: Payout, batches: Batches) -> None:
    """Raises `IntegrityError` if one of them has been paid before."""
    paid: list[tuple[int]] = []
    for server_id, configuration in payout.configurations.items():
        distinct = {message.id: message for message in batches[server_id]}
        paid += zip(_award(payout, configuration, distinct.values()))
        if (cooldowns := configuration.get(Cooldowns)).length_ms:
            transaction.on_commit(partial(cooldowns.note, payout.balances[server_id]))
    if paid:
        bulk.execute(
            f"INSERT INTO levels_paidevent (id, at) SELECT id, %s FROM {bulk.given('id')}",
            connection.ops.adapt_datetimefield_value(timezone.now()),
            bulk.packed(paid),
        )


def unpaid(messages: list[Message]) -> list[Message]:
    marks = f"levels_paidevent WHERE id IN (SELECT id FROM {bulk.given('id')})"
    marked = {message_id for (message_id,) in bulk.select("id", marks, bulk.packed((each.id,) for each in messages))}
    return [each for each in messages if each.id not in marked]


def _award(payout: Payout, configuration: Configuration, messages: Collection[Message]) -> Iterator[int]:
    """Yields the id of each message that earned."""
    settings, rules = configuration.get(settings_of), rules_in(configuration)
    balances, cooldown_ms = payout.balances[settings.pk], settings.cooldown_seconds * 1000
    least, choices = settings.xp_min, settings.xp_max - settings.xp_min + 1
    for message in messages:
        author, at_ms = message.author, milliseconds(message)
        balance = balances[author.id]
        if cooldown_ms and at_ms - balance.earned_ms < cooldown_ms:
            continue
        if multiplier := rules.multiplier(author.role_ids, message.channel_id, message.received_at):
            balance.earned_ms = at_ms
            xp = multiplied(least + int(random() * choices), multiplier)
            payout.award(configuration, balance, author, xp, message.id, message.channel_id)
            yield message.id
