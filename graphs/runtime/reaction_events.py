"""Discord tells only who reacted with what. The message is fetched where a graph reads more than that."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from graphs import tasks
from graphs.cards.message_triggers import AUTHOR, CONTENT
from graphs.document.message_fields import emoji_key
from graphs.engine import runner
from graphs.language import events
from graphs.language.events import Event
from graphs.runtime.listening import triggered
from graphs.runtime.live import Heard, fire_in_servers
from graphs.runtime.live_graphs import graph_in
from graphs.runtime.message_events import author_of
from tomori.core.queueing import wake
from tomori.discord import provisional_ids, rest
from tomori.discord.events import Member, ReactionChanged, written_emoji
from tomori.discord.http import DiscordError
from tomori.servers.configuration import Configuration, configuration_of
from tomori.servers.snapshot import parents_of

logger = logging.getLogger(__name__)

FROM_THE_MESSAGE = {"count", *AUTHOR, *CONTENT}


def fire_reactions(changes: Iterable[tuple[Configuration, ReactionChanged]]) -> None:
    ready = []
    for configuration, change in changes:
        versions = triggered(configuration, _event_of(change, change.member or events.NOBODY, configuration))
        if any(FROM_THE_MESSAGE & runner.compiled(graph_in(version)).names_after(cards) for version, cards in versions):
            ids = change.server_id, change.channel_id, change.message_id, change.account_id
            wake(tasks.fire_reaction, *ids, change.emoji, int(change.is_added), change.received_at.isoformat())
        elif versions and (each := _heard(change, configuration)):
            ready.append(each)
    fire_in_servers(ready)


def _event_of(change: ReactionChanged, member: Member, configuration: Configuration) -> Event:
    kind = events.REACTION_ADDED if change.is_added else events.REACTION_REMOVED
    parents = parents_of(change.channel_id, configuration)
    return Event(kind, member, {"emoji": change.emoji}, change.channel_id, change.message_id, parents=parents)


def _heard(change: ReactionChanged, configuration: Configuration) -> Heard | None:
    row = None if change.member else configuration.server.members.filter(account_id=change.account_id).first()
    member = Member.from_row(row) if row else change.member
    if member is None or member.is_bot:
        return None
    own_id = provisional_ids.own_message_ids([change.message_id]).get(change.message_id, change.message_id)
    event = replace(_event_of(change, member, configuration), message_id=own_id)
    return Heard(configuration, f"{event.kind}:{change.message_id}:{member.id}:{change.received_at.timestamp()}", event)


def fire_with_message(ids: tuple[int, int, int, int], emoji: str, is_added: bool, at: datetime) -> None:
    change = ReactionChanged(*ids, emoji, is_added, at)
    if (heard := _heard(change, configuration_of(change.server_id))) is None:
        return
    try:
        message = rest.fetch_message(change.channel_id, change.message_id)
    except DiscordError as error:
        logger.warning("A reaction started no run, because its message could not be read: %s", error)
        return
    reactions = message.payload.get("reactions") or ()
    same = [each for each in reactions if emoji_key(written_emoji(each["emoji"])) == emoji_key(emoji)]
    values = {"emoji": emoji, "author": author_of(message), "count": sum(each["count"] - each["me"] for each in same)}
    event = replace(heard.event, values=values, text=message.content, attachments=message.attachment_urls)
    fire_in_servers([heard._replace(event=event)])
