"""Reads from Discord the messages that a turn's speaker can see in the channel."""

import contextlib
import time
from collections.abc import Collection
from dataclasses import dataclass

from memory.chat.models import Turn
from memory.chat.replies import unsent_in
from proxy.message_kinds import replied_to_id
from proxy.packing import unpack
from proxy.waits import withdraw
from tomori.discord import rest
from tomori.discord.events import Message, MessageDeleted
from tomori.discord.http import DiscordError
from tomori.servers.models import Channel
from tomori.servers.permissions import THREADS, ChannelType

HISTORY_LENGTH = 30
LAST_REPLY_SECONDS = 1
UNKNOWN_MESSAGE = 10008


@dataclass(frozen=True)
class Transcript:
    """`earlier` is oldest first, and holds the thread's starter and the replied-to message however old they are."""

    message: Message
    earlier: list[Message]
    replied_to_id: int | None
    thread: Channel | None
    # The speaker's messages whose answer this one interrupted.
    interrupted_ids: Collection[int] = ()


def read_transcript(turn: Turn) -> Transcript | None:
    """`None` if the message was deleted while the bot was not listening."""
    history = _history(turn)
    if (message := _current_message(turn, history)) is None:
        return None
    found = {each.id: each for each in history}
    # Discord's history is newer than the copy that came with a reply.
    for attached in (message.replied_to, *(each.thread_starter for each in history)):
        if attached:
            found.setdefault(attached.id, attached)
    target_id = message.replied_to.id if message.replied_to else replied_to_id(message) if message.webhook_id else None
    thread = Channel.objects.filter(pk=turn.channel_id, type__in=THREADS).first()
    wanted = {target_id: turn.channel_id} | ({thread.pk: _starter_channel_id(thread)} if thread else {})
    for message_id, channel_id in wanted.items():
        if message_id and channel_id and message_id not in found:
            with contextlib.suppress(DiscordError):
                found[message_id] = rest.fetch_message(channel_id, message_id)
    found.pop(message.id, None)
    return Transcript(message, sorted(found.values(), key=lambda each: each.id), target_id, thread, _interrupted(turn))


def _interrupted(turn: Turn) -> list[int]:
    if turn.place == turn.line_id:
        return []
    theirs = Turn.objects.filter(channel_id=turn.channel_id, place=turn.place, profile=turn.profile_id)
    return list(theirs.filter(state=Turn.State.INTERRUPTED).values_list("message_id", flat=True))


def was_edited(message: Message) -> bool:
    try:
        return rest.fetch_message(message.channel_id, message.id).content != message.content
    except DiscordError:
        return False


def _starter_channel_id(thread: Channel) -> int | None:
    """A thread has its starter's id. That message is in the thread's channel, except in a forum."""
    if thread.type == ChannelType.PRIVATE_THREAD:
        return None
    holds_starters = Channel.objects.filter(type__in=[ChannelType.TEXT, ChannelType.ANNOUNCEMENT])
    return thread.parent_id if holds_starters.filter(pk=thread.parent_id or 0).exists() else thread.pk


def _history(turn: Turn) -> list[Message]:
    # The turn before this one has only just ended, and its answer belongs in the history.
    deadline = time.monotonic() + LAST_REPLY_SECONDS
    while unsent_in(turn.channel_id).filter(key__startswith="chat:").exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    with contextlib.suppress(DiscordError):
        return rest.recent_messages(turn.channel_id, limit=HISTORY_LENGTH)
    return []


def _current_message(turn: Turn, history: list[Message]) -> Message | None:
    if found := next((message for message in history if message.id == turn.message_id), None):
        return found
    # A turn that was interrupted and then resumed has no stored copy.
    stored = unpack(turn.message) if turn.message else None
    try:
        return stored if stored and not history else rest.fetch_message(turn.channel_id, turn.message_id)
    except DiscordError as error:
        if error.code != UNKNOWN_MESSAGE:
            return stored
        withdraw(MessageDeleted(turn.message_id, turn.server_id, turn.channel_id))
        return None
