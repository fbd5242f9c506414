"""Celery's broker in memory, with workers that sleep until a task comes. kombu's own can only poll."""

import threading
from typing import Any

from kombu.transport import memory

# A worker acknowledges its tasks, and notices that it is to stop, only between two waits.
LONGEST_WAIT_SECONDS = 0.5

_arrivals = threading.Condition()


class Channel(memory.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        with _arrivals:
            super()._put(queue, message, **options)
            _arrivals.notify_all()


class Transport(memory.Transport):
    Channel = Channel

    def drain_events(self, connection: Any, timeout: float | None = None, **options: Any) -> None:
        """Celery calls this in a loop, and takes a timeout to mean that nothing came."""
        with _arrivals:
            _arrivals.wait_for(self._has_task, LONGEST_WAIT_SECONDS)
        super().drain_events(connection, timeout=0)

    def _has_task(self) -> bool:
        return any(channel._size(queue) for channel in self.channels or () for queue in channel._active_queues)
