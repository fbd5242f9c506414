"""Discord's rate limits: per route and channel or guild, per resource ("shared"), and per bot ("global")."""

import hashlib
import math
import time
from collections import Counter
from dataclasses import dataclass

from tomori.sandbox.world import ApiError

# Requests, and the seconds in which they may be made. Discord documents only the global figure and the gateway's.
# The others are those that its headers commonly give, which is why the bot must read the headers.
Limit = tuple[int, float]
GLOBAL: Limit = (50, 1)
USUAL: Limit = (5, 5)
BUCKETS: dict[str, Limit] = {
    "roles": (10, 10),
    "webhook": (5, 2),
    "commands": (2, 60),
    "read": (5, 1),
    "reactions": (1, 0.25),
}


class RateLimited(ApiError):
    def __init__(self, scope: str, seconds: float, headers: dict[str, str]) -> None:
        super().__init__(429, 0, f"{'The resource is' if scope == 'shared' else 'You are'} being rate limited.")
        self.body = {"message": str(self), "retry_after": _rounded_up(seconds), "global": scope == "global"}
        self.headers = {**headers, "Retry-After": str(math.ceil(seconds)), "X-RateLimit-Scope": scope}


@dataclass
class Window:
    """It opens with its first request."""

    size: int
    seconds: float
    used: int = 0
    ends_at: float = 0

    def take(self) -> bool:
        if not self.seconds_left:
            self.used, self.ends_at = 0, time.monotonic() + self.seconds
        self.used += 1
        return self.used <= self.size

    @property
    def seconds_left(self) -> float:
        return max(0, self.ends_at - time.monotonic())


class RateLimits:
    """`time_scale` shortens the windows that a bot learns of from Discord's answers. Their sizes stay the same."""

    def __init__(self, time_scale: float = 1) -> None:
        self.time_scale = time_scale
        self.windows: dict[tuple[str, str], Window] = {}
        self.everything = Window(*GLOBAL)
        self.busy_until: dict[str, float] = {}
        # How many requests were refused, by scope.
        self.refused = Counter[str]()

    def window(self, name: str, resource: str, limit: Limit) -> Window:
        if len(self.windows) > 10_000:
            self.windows = {key: each for key, each in self.windows.items() if each.seconds_left}
        window = self.windows.setdefault((name, resource), Window(*limit))
        window.seconds = limit[1] * self.time_scale
        return window

    def exhaust_shared(self, resource: str, seconds: float) -> None:
        """As when other bots and people have used up a channel's or a guild's own limit."""
        self.busy_until[resource] = time.monotonic() + seconds

    def exhaust_global(self, seconds: float) -> None:
        """As when another process with the same token has used up the bot's limit."""
        self.everything.used, self.everything.ends_at = self.everything.size, time.monotonic() + seconds

    def count(self, bucket: str, resource: str, *, is_interaction: bool) -> dict[str, str]:
        """Count a request, and return the headers for its response. Raises `RateLimited`."""
        if not is_interaction and not self.everything.take():
            raise self._refusal("global", self.everything.seconds_left, {"X-RateLimit-Global": "true"})
        if not bucket:
            return {}
        window = self.window(bucket, resource, BUCKETS.get(bucket, USUAL))
        if (busy := self.busy_until.get(resource, 0) - time.monotonic()) > 0:
            raise self._refusal("shared", busy, _headers(bucket, window) | {"X-RateLimit-Remaining": str(window.size)})
        if not window.take():
            raise self._refusal("user", window.seconds_left, _headers(bucket, window))
        return _headers(bucket, window)

    def _refusal(self, scope: str, seconds: float, headers: dict[str, str]) -> RateLimited:
        self.refused[scope] += 1
        return RateLimited(scope, seconds, headers)


def _headers(bucket: str, window: Window) -> dict[str, str]:
    return {
        # The name leaves out the channel or guild, so every channel's messages have the same one.
        "X-RateLimit-Bucket": hashlib.sha256(bucket.encode()).hexdigest()[:32],
        "X-RateLimit-Limit": str(window.size),
        "X-RateLimit-Remaining": str(max(0, window.size - window.used)),
        "X-RateLimit-Reset": f"{time.time() + window.seconds_left:.3f}",
        "X-RateLimit-Reset-After": str(_rounded_up(window.seconds_left)),
    }


def _rounded_up(seconds: float) -> float:
    return math.ceil(seconds * 1000) / 1000
