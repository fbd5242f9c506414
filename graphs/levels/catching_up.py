"""XP for the messages that were posted while the bot was not connected. They are read from each channel's history."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from django.db import transaction

from graphs.levels.earning import milliseconds, pay_for_messages, unpaid
from graphs.levels.models import CatchUp
from graphs.levels.payouts import Payout, pays_xp
from graphs.levels.xp import settings_of
from tomori.core.database import chunks
from tomori.discord import rest
from tomori.discord.events import Member, Message, Outage, first_id_at
from tomori.discord.http import DiscordError
from tomori.servers.configuration import configuration_of
from tomori.servers.permissions import Permission
from tomori.servers.snapshot import snapshot_of

logger = logging.getLogger(__name__)

LONGEST_OUTAGE = timedelta(hours=1)
MAX_CHANNELS, MAX_IN_A_CHANNEL, MAX_MESSAGES = 200, 5_000, 20_000
PAGE_SIZE = 100
# Our clock and Discord's may differ. A message that the bot did hear is not paid again.
MARGIN = timedelta(seconds=5)
LEASE = timedelta(minutes=1)


def plan_catch_up(server_id: int, outage: Outage) -> CatchUp | None:
    if not pays_xp(configuration_of(server_id)):
        return None
    since = max(outage.since, outage.until - LONGEST_OUTAGE)
    latest, first = outage.last_message_ids, first_id_at(since - MARGIN)
    active = sorted((each for each in latest if latest[each] >= first), key=latest.__getitem__)
    if not active:
        return None
    channel_ids = active[::-1][:MAX_CHANNELS]
    return CatchUp.objects.create(server_id=server_id, since=since, until=outage.until, channel_ids=channel_ids)


def run_catch_up(planned: CatchUp) -> None:
    """If Discord does not answer, the row stays, and is tried again when its lease has run out."""
    if not planned.take(LEASE):
        return
    try:
        messages = list(islice(_missed_messages(planned), MAX_MESSAGES))
    except DiscordError as error:
        logger.warning("Could not read the messages that the bot missed: %s", error)
        return
    _pay(planned, _with_members(planned, sorted(messages, key=lambda message: message.id)))


def _missed_messages(planned: CatchUp) -> Iterator[Message]:
    snapshot = snapshot_of(planned.server)
    for channel_id in planned.channel_ids:
        channel = snapshot.channels.get(channel_id)
        # Discord bans a bot that makes many refused requests.
        if channel and snapshot.bot and snapshot.may(snapshot.bot, Permission.VIEW_CHANNEL, channel):
            try:
                yield from islice(_newest_first(planned, channel_id), MAX_IN_A_CHANNEL)
            except DiscordError as error:
                if error.is_temporary:
                    raise


def _newest_first(planned: CatchUp, channel_id: int) -> Iterator[Message]:
    first, before = first_id_at(planned.since - MARGIN), first_id_at(planned.until + MARGIN)
    while planned.renew(LEASE):
        page = rest.recent_messages(channel_id, limit=PAGE_SIZE, before=before)
        for message in reversed(page):
            if message.id >= first and message.is_from_person:
                # Only who wrote where and when is needed, and 20,000 whole messages would take much memory.
                yield replace(message, received_at=message.posted_at, content="", payload={})
        if len(page) < PAGE_SIZE or (before := page[0].id) <= first:
            return


def _with_members(planned: CatchUp, messages: list[Message]) -> list[Message]:
    """History has no roles, so each author counts as they are now. Someone who has left earns nothing."""
    members = {
        row.account_id: Member.from_row(row)
        for ids in chunks(list({message.author.id for message in messages}), 1000)
        for row in planned.server.members.filter(account_id__in=ids)
    }
    return [replace(each, author=members[each.author.id]) for each in messages if each.author.id in members]


@transaction.atomic
def _pay(planned: CatchUp, messages: list[Message]) -> None:
    server_id = planned.server_id
    payout = Payout({server_id: {message.author.id for message in messages}})
    if not planned.held().delete()[0] or server_id not in payout.configurations:
        return
    balances = payout.balances[server_id]
    cooldown_ms = payout.configurations[server_id].get(settings_of).cooldown_seconds * 1000
    since_ms, until_ms = (int(moment.timestamp() * 1000) for moment in (planned.since, planned.until))
    # Only a member's latest award is stored. For those who have earned again since the bot came back, one is assumed
    # at each end of the outage, so that the cooldown still holds.
    earned_again = {each: balance.earned_ms for each, balance in balances.items() if balance.earned_ms >= until_ms}
    for account_id in earned_again:
        balances[account_id].earned_ms = since_ms
    messages = [
        each
        for each in messages
        if not cooldown_ms or each.author.id not in earned_again or milliseconds(each) <= until_ms - cooldown_ms
    ]
    pay_for_messages(payout, {server_id: unpaid(messages)})
    for account_id, earned_ms in earned_again.items():
        balances[account_id].earned_ms = earned_ms
    payout.finish()
