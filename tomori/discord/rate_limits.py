"""Keeps requests inside the limits that Discord's responses announce.

nextcord's limiter is not used. Version 3 merges the limits of all channels, so one busy channel holds up every other,
and it retries a shared-scope 429 at once.
"""

import asyncio
import time
from collections import deque
from collections.abc import Mapping
from weakref import WeakValueDictionary

# Discord allows 50 a second. The rest is room for uneven travel times, and for a worker in another process.
REQUESTS_A_SECOND = 45

# A method with its path, or the name that Discord gives a group of them; and the channel, guild or webhook.
Key = tuple[str, str]


class RateLimiter:
    def __init__(self) -> None:
        self.bucket_names: dict[str, str] = {}
        self.locks = WeakValueDictionary[Key, asyncio.Lock]()
        self.free_at: dict[Key, float] = {}
        self.global_lock = asyncio.Lock()
        self.global_free_at = 0.0
        self.sent_at: deque[float] = deque(maxlen=REQUESTS_A_SECOND)

    def _key(self, route: str, resource: str) -> Key:
        return self.bucket_names.get(route, route), resource

    def lock(self, route: str, resource: str) -> asyncio.Lock:
        """One request at a time in each bucket, so that each sees the remaining limit that the previous
        response gave."""
        return self.locks.setdefault(self._key(route, resource), asyncio.Lock())

    def seconds_to_wait(self, route: str, resource: str, *, is_global: bool) -> float:
        free_at = max(self.free_at.get(self._key(route, resource), 0), self.global_free_at if is_global else 0)
        return max(0, free_at - time.monotonic())

    async def wait_for_global_turn(self, sender: str) -> None:
        """Each sender has one request in the queue at most, so a server with many busy channels delays no other."""
        async with self.locks.setdefault(("sender", sender), asyncio.Lock()), self.global_lock:
            oldest = self.sent_at[0] if len(self.sent_at) == REQUESTS_A_SECOND else float("-inf")
            while (seconds := max(oldest + 1, self.global_free_at) - time.monotonic()) > 0:
                await asyncio.sleep(seconds)
            self.sent_at.append(time.monotonic())

    def note_headers(self, route: str, resource: str, headers: Mapping[str, str]) -> None:
        if name := headers.get("X-RateLimit-Bucket"):
            self.bucket_names[route] = name
        if headers.get("X-RateLimit-Remaining") == "0":
            self.pause(route, resource, float(headers.get("X-RateLimit-Reset-After", 1)))

    def pause(self, route: str, resource: str, seconds: float) -> None:
        now, key = time.monotonic(), self._key(route, resource)
        self.free_at = {each: moment for each, moment in self.free_at.items() if moment > now}
        self.free_at[key] = max(self.free_at.get(key, 0), now + seconds)

    def pause_everything(self, seconds: float) -> None:
        self.global_free_at = max(self.global_free_at, time.monotonic() + seconds)
