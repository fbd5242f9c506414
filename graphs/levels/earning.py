"""XP for messages: decided in memory for a whole batch, and written with its marks and rewards in one transaction."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from random import random

from django.db import connection, transaction
from django.utils import timezone

from graphs.document.curves import MAX_XP
from graphs.language.events import Event
from graphs.levels import bulk
from graphs.levels.activity import record_activity
from graphs.levels.cooldowns import Cooldowns
from graphs.levels.ranks import move_between_bands
from graphs.levels.rules import Rules, multiplied
from graphs.levels.xp import reach_levels, settings_of
from graphs.runtime.live import fire
from tomori.discord.events import Message
from tomori.servers.configuration import Configuration, lock_server


@dataclass(slots=True)
class Award:
    message: Message
    old_xp: int
    new_xp: int
    at_ms: int


def may_earn(configuration: Configuration, messages: list[Message]) -> list[Message]:
    """Decided in memory, so that a message that cannot earn never reaches the database."""
    settings = configuration.get(settings_of)
    if not settings.enabled or configuration.server.team_id is None:
        return []
    rules, cooldowns = Rules(configuration), configuration.get(Cooldowns)
    return [
        message
        for message in messages
        if not cooldowns.covers(message.author.id, _milliseconds(message))
        and rules.multiplier(message.author.role_ids, message.channel_id)
    ]


def _milliseconds(message: Message) -> int:
    return int(message.received_at.timestamp() * 1000)


@transaction.atomic
def earn_xp(server_id: int, messages: list[Message]) -> None:
    configuration = lock_server(server_id)
    settings = configuration.get(settings_of)
    if not settings.enabled or configuration.server.team_id is None:
        return
    if not (awards := _decide(configuration, _unpaid(messages))):
        return
    level_at = settings.curve.level_at
    earned, reached = Counter[int](), Counter[int]()
    events: list[tuple[str, Event]] = []
    for award in awards:
        message = award.message
        earned[message.author.id] += award.new_xp - award.old_xp
        if level_at(award.old_xp) != level_at(award.new_xp):
            key = f"level:{message.id}"
            level_ups = reach_levels(settings, key, message.author, award.old_xp, award.new_xp, message.channel_id)
            events += [(f"{key}:{event.values['level']}", event) for event in level_ups]
            reached[message.author.id] += len(level_ups)
    _store(server_id, awards)
    move_between_bands(configuration, ((award.old_xp, award.new_xp) for award in awards))
    record_activity(server_id, [(account_id, xp, reached.get(account_id, 0)) for account_id, xp in earned.items()])
    if events:
        fire(settings.server, events)


def _unpaid(messages: list[Message]) -> list[Message]:
    by_id = {message.id: message for message in messages}
    marked = f"levels_paidevent WHERE id IN (SELECT id FROM {bulk.given('id')})"
    for (message_id,) in bulk.select("id", marked, bulk.packed(zip(by_id))):
        del by_id[message_id]
    return list(by_id.values())


def _decide(configuration: Configuration, messages: list[Message]) -> list[Award]:
    settings, rules = configuration.get(settings_of), Rules(configuration)
    standings = _standings(settings.pk, {message.author.id for message in messages})
    cooldown_ms, least, choices = (
        settings.cooldown_seconds * 1000,
        settings.xp_min,
        settings.xp_max - settings.xp_min + 1,
    )
    awards = []
    for message in messages:
        author, at_ms = message.author, _milliseconds(message)
        xp, earned_ms = standings.get(author.id, (0, 0))
        if cooldown_ms and at_ms - earned_ms < cooldown_ms:
            continue
        if multiplier := rules.multiplier(author.role_ids, message.channel_id):
            new_xp = min(xp + multiplied(least + int(random() * choices), multiplier), MAX_XP)
            standings[author.id] = (new_xp, at_ms)
            awards.append(Award(message, xp, new_xp, at_ms))
    transaction.on_commit(partial(configuration.get(Cooldowns).note, standings))
    return awards


def _standings(server_id: int, account_ids: set[int]) -> dict[int, tuple[int, int]]:
    rows = bulk.select(
        "account_id, xp, earned_ms",
        f"""{bulk.given("wanted")} CROSS JOIN levels_memberxp WHERE server_id = %s AND account_id = wanted""",
        bulk.packed(zip(account_ids)),
        server_id,
    )
    return {account_id: (xp, earned_ms) for account_id, xp, earned_ms in rows}


def _store(server_id: int, awards: list[Award]) -> None:
    """The server's lock has been held since the XP was read, so writing totals overwrites nobody."""
    bulk.execute(
        f"INSERT INTO levels_paidevent (id, at) SELECT id, %s FROM {bulk.given('id')}",
        connection.ops.adapt_datetimefield_value(timezone.now()),
        bulk.packed((award.message.id,) for award in awards),
    )
    latest = {award.message.author.id: award for award in awards}
    bulk.execute(
        f"""INSERT INTO levels_memberxp (server_id, account_id, xp, earned_ms)
        SELECT %s, account_id, xp, earned_ms FROM {bulk.given("account_id", "xp", "earned_ms")} WHERE true
        ON CONFLICT (account_id, server_id) DO UPDATE SET xp = excluded.xp, earned_ms = excluded.earned_ms""",
        server_id,
        bulk.packed((account_id, award.new_xp, award.at_ms) for account_id, award in latest.items()),
    )
