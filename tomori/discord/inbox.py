"""Hands gateway events, in order, to the listeners in each app's `listeners.py`.

One thread takes whatever has arrived since its last turn. A quiet server's message is therefore handled at once,
and a burst is handled in large batches, with no timer. Each server's events keep their order, and servers take turns.
"""

import asyncio
import itertools
import logging
import threading
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from functools import partial
from time import time
from typing import Any, TypeVar

from django.db import connection

from tomori.core.database import UNAVAILABLE, is_temporary, reconnecting
from tomori.core.offers import import_offered
from tomori.discord.events import Message, MessageDeleted, MessageEdited, Payload, ReactionChanged, optional_id
from tomori.discord.mirroring import Mirror
from tomori.discord.voice import STILL_CONNECTED, VoiceStates
from tomori.servers.configuration import checked_once

logger = logging.getLogger(__name__)

E = TypeVar("E")
Listener = Callable[[list[E]], object]

# An event's name, its payload, and when it came.
Item = tuple[str, Any, float]

MAX_BATCH = 1000
# At about 3 KB each. Past this, new messages are dropped, and changes to the mirror or in voice are kept.
MAX_WAITING = 30_000
CATCH_UP_SECONDS = 0.25
RETRY_SECONDS = 1

_listeners: dict[type, list[Listener[Any]]] = defaultdict(list)
running_here: list["Inbox"] = []


def listens_to(event_type: type[E]) -> Callable[[Listener[E]], Listener[E]]:
    """A listener gets a batch, and must be quick: filter in memory, and leave the network to a task.

    It may get an event again, from Discord or after its own failure, and it hears unclaimed servers too.
    """

    def register(listener: Listener[E]) -> Listener[E]:
        _listeners[event_type].append(listener)
        return listener

    return register


def _edits(payload: Payload, at: datetime) -> list[object]:
    # An update that only adds a link's preview may carry no author or text.
    return [MessageEdited(Message.from_payload(payload, at))] if "author" in payload and "content" in payload else []


def _deletions(payload: Payload, _at: datetime) -> list[object]:
    place = optional_id(payload.get("guild_id")), int(payload["channel_id"])
    return [MessageDeleted(int(message_id), *place) for message_id in payload.get("ids") or [payload["id"]]]


def _reactions(payload: Payload, at: datetime, *, is_added: bool) -> list[object]:
    return [ReactionChanged.from_payload(payload, at, is_added=is_added)] if payload.get("guild_id") else []


MESSAGE_EVENTS: dict[str, Callable[[Payload, datetime], list[object]]] = {
    "MESSAGE_CREATE": lambda payload, at: [Message.from_payload(payload, at)],
    "MESSAGE_UPDATE": _edits,
    "MESSAGE_DELETE": _deletions,
    "MESSAGE_DELETE_BULK": _deletions,
    "MESSAGE_REACTION_ADD": partial(_reactions, is_added=True),
    "MESSAGE_REACTION_REMOVE": partial(_reactions, is_added=False),
}
VOICE_EVENT = "VOICE_STATE_UPDATE"
# These change nothing in the mirror.
BATCHED = {*MESSAGE_EVENTS, VOICE_EVENT, STILL_CONNECTED}


ABOUT_A_SERVER = ("GUILD_CREATE", "GUILD_UPDATE", "GUILD_DELETE")
# These wait for every event before them. The one with no name is a callback.
ABOUT_EVERY_SERVER = ("READY", "")


def _is_named(name: str, item: Item) -> bool:
    return item[0] == name


def _by_type(events: list[object]) -> list[list[object]]:
    return [[event for event in events if type(event) is kind] for kind in dict.fromkeys(map(type, events))]


class Inbox(threading.Thread):
    def __init__(self, *, sandbox: bool) -> None:
        super().__init__(name="inbox", daemon=True)
        self.mirror = Mirror(sandbox=sandbox)
        self.voice = VoiceStates()
        self.readers = MESSAGE_EVENTS | {VOICE_EVENT: self.voice.change, STILL_CONNECTED: self.voice.still_connected}
        self.event_names = [*MESSAGE_EVENTS, VOICE_EVENT, *self.mirror.handlers]
        self.waiting: deque[Item] = deque()
        self.by_server: dict[str | None, deque[Item]] = defaultdict(deque)
        self.arrived = threading.Event()
        # Each of these two is written by one thread only.
        self.put_count = self.handled_count = 0
        self.dropped_count = self.paused_at_count = 0
        self.batch: list[Item] = []
        self.stopping = threading.Event()
        import_offered("listeners")

    def put(self, name: str, payload: Any) -> None:
        if name in MESSAGE_EVENTS and self.put_count - self.handled_count >= MAX_WAITING:
            if self.dropped_count % MAX_BATCH == 0:
                logger.error("%d events wait for the database, so new messages are dropped", MAX_WAITING)
            self.dropped_count += 1
            return
        self.waiting.append((name, payload, time()))
        self.put_count += 1
        if not self.arrived.is_set():
            self.arrived.set()

    def note_still_connected(self, shard: int) -> None:
        for server_id in self.voice.occupied_servers(shard):
            self.put(STILL_CONNECTED, {"guild_id": str(server_id)})

    @property
    def is_behind(self) -> bool:
        """At most once for each batch's worth of events, so that one slow server cannot hold up the socket."""
        return self.put_count >= self.paused_at_count + MAX_BATCH and self.has_a_batch_queued

    @property
    def has_a_batch_queued(self) -> bool:
        return self.put_count - self.handled_count - len(self.batch) >= MAX_BATCH

    async def catch_up(self) -> None:
        """Pauses reading, so that the rest of a burst stays in the socket and not in memory.

        The pause is short, because commands and heartbeats come through the same socket, also while the database is
        down.
        """
        self.paused_at_count, deadline = self.put_count, time() + CATCH_UP_SECONDS
        while self.has_a_batch_queued and time() < deadline:
            await asyncio.sleep(0.002)

    @property
    def age_seconds(self) -> float:
        """How long the oldest event has waited. Safe to ask from any thread."""
        queues = [self.batch, self.waiting, *list(self.by_server.values())]
        times = [time()]
        for queue in queues:
            with suppress(IndexError):
                times.append(queue[0][2])
        return times[0] - min(times)

    def after_these(self, callback: Callable[[], object]) -> None:
        """Call back once everything that is waiting now has been handled."""
        self.put("", callback)

    def stop(self) -> None:
        self.stopping.set()
        self.arrived.set()
        self.join()

    def run(self) -> None:
        running_here.append(self)
        while self.waiting or self.by_server or not self.stopping.is_set():
            self.arrived.clear()
            if not self.waiting and not self.by_server and not self.stopping.is_set():
                self.arrived.wait()
            batch = self.batch = self.next_round()
            for name, group in itertools.groupby(batch, key=lambda item: item[0]):
                reads = (self.read(name, payload, at) for _, payload, at in group)
                # Listeners get each change to the mirror before the next is made, so an event always matches the
                # mirror.
                for events in [list(itertools.chain.from_iterable(reads))] if name in BATCHED else reads:
                    for alike in _by_type(events) if name == VOICE_EVENT else [events]:
                        self.dispatch(alike)
            self.handled_count, self.batch = self.handled_count + len(batch), []
        running_here.remove(self)
        connection.close()

    def next_round(self) -> list[Item]:
        """From each server, one change to the mirror or a stretch of messages."""
        while self.waiting and self.waiting[0][0] not in ABOUT_EVERY_SERVER:
            name, payload, _at = item = self.waiting.popleft()
            self.by_server[payload.get("id" if name in ABOUT_A_SERVER else "guild_id")].append(item)
        if not self.by_server:
            return [self.waiting.popleft()] if self.waiting and self.waiting[0][0] in ABOUT_EVERY_SERVER else []
        batch = []
        for server_id, queue in list(self.by_server.items()):
            name = queue[0][0]
            alike = itertools.takewhile(partial(_is_named, name), itertools.islice(queue, MAX_BATCH))
            batch += [queue.popleft() for _ in range(len(list(alike)) if name in BATCHED else 1)]
            if not queue:
                del self.by_server[server_id]
        # Several servers' messages then share one call to each listener.
        return sorted(batch, key=lambda item: item[0])

    def read(self, name: str, payload: Any, at: float) -> list[object]:
        try:
            if name in BATCHED:
                return self.readers[name](payload, datetime.fromtimestamp(at, UTC))
            self.voice.note(name, payload, at)
            event = self.retry_during_outage(self.mirror.apply, name, payload) if name else payload()
        except Exception:
            logger.exception("Could not read a %s event", name)
            return []
        return [event] if name and event else []

    def dispatch(self, events: list[Any]) -> None:
        if not events:
            return
        with ExitStack() as stack:
            if isinstance(events[0], Message):
                self.tell(self.mirror.add_unknown_authors, events)
                server_ids = {message.server_id for message in events if message.server_id}
                self.retry_during_outage(lambda: stack.enter_context(checked_once(server_ids)))
            for listener in _listeners[type(events[0])]:
                self.tell(listener, events)

    def tell(self, listener: Listener[Any], events: list[Any]) -> None:
        try:
            self.retry_during_outage(listener, events)
        except Exception:
            if len(events) == 1:
                logger.exception("%s failed on a %s", listener.__name__, type(events[0]).__name__)
                return
            # Halving finds the one bad event, and spares the rest of its batch.
            self.tell(listener, events[: len(events) // 2])
            self.tell(listener, events[len(events) // 2 :])

    def retry_during_outage(self, work: Callable[..., Any], *args: Any) -> Any:
        """Discord will not send these events again, so wait out a database that is restarting."""
        while True:
            try:
                with reconnecting():
                    return work(*args)
            except UNAVAILABLE as error:
                if not is_temporary(error):
                    raise
                logger.warning("The database does not answer: %s", error)
                if self.stopping.wait(RETRY_SECONDS):
                    raise
