"""The only code that calls PluralKit's API. It sends no token, so it only ever sees what is public."""

import threading
import time
from functools import cache
from importlib.metadata import version
from typing import Annotated, TypeVar
from uuid import UUID

import httpx2
from django.conf import settings
from limits import RateLimitItemPerSecond
from limits.errors import StorageError
from limits.storage import storage_from_string
from limits.strategies import MovingWindowRateLimiter
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from tomori.core.text import storable
from tomori.discord.connections import sandbox_for

TIMEOUT_SECONDS = 3
# PluralKit allows an address ten a second, and refuses the last of a burst.
RATE = RateLimitItemPerSecond(8)
SHORTEST_PAUSE_SECONDS = 0.1
PATIENCE_SECONDS = 1.5
SYSTEM_NOT_FOUND = 20001

Shape = TypeVar("Shape", bound=BaseModel)

# Lookups that hang may fill only half of a worker's threads, so the rest still end waits on time.
_in_flight = threading.BoundedSemaphore(max(1, settings.CELERY_WORKER_CONCURRENCY // 2))

# Hidden and unset are both null.
Text = Annotated[str, BeforeValidator(lambda text: text or ""), AfterValidator(lambda text: storable(text)[:1000])]
Name = Annotated[Text, AfterValidator(lambda text: text[:100])]
Id = Annotated[int, Field(gt=0, lt=2**63)]


class PublicSystem(BaseModel):
    uuid: UUID
    name: Name = ""
    tag: Name = ""
    description: Text = ""


class PublicMember(BaseModel):
    uuid: UUID
    name: Name
    display_name: Name = ""
    pronouns: Name = ""
    description: Text = ""


class Proxied(BaseModel):
    """`system` and `member` are missing once the member has been deleted."""

    id: Id
    original: Id
    sender: Id
    channel: Id
    system: PublicSystem | None = None
    member: PublicMember | None = None


class NotFound(Exception):
    """Not PluralKit's message, or not saved yet: its API does not tell them apart."""


class Unavailable(Exception):
    pass


class Throttled(Exception):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"Over the rate limit for {seconds:.1f} s")
        self.seconds = max(seconds, SHORTEST_PAUSE_SECONDS)


class RateRefusal(BaseModel):
    retry_after: Annotated[float, Field(ge=0, le=60_000, description="Milliseconds.")] = 1000


class Refusal(BaseModel):
    code: int


def find_message(message_id: int, channel_id: int = 0) -> Proxied:
    """By the id of a repost or of its original."""
    found = _get(_api_url(channel_id), f"messages/{message_id}", Proxied)
    if found is None:
        raise NotFound
    return found


def find_system(account_id: int, system_id: UUID | None = None) -> UUID | None:
    """The account's system, or one that it had. A person is waiting, so a long rate limit raises `Unavailable`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            system = _get(
                _api_url(account_id), f"systems/{system_id or account_id}", PublicSystem, missing_code=SYSTEM_NOT_FOUND
            )
        except Throttled as throttled:
            if time.monotonic() + throttled.seconds > deadline:
                raise Unavailable(str(throttled)) from throttled
            time.sleep(throttled.seconds)
        else:
            return system.uuid if system else None


def _api_url(discord_id: int) -> str:
    """The real PluralKit knows nothing of the sandbox's channels and accounts, and must not be asked about them."""
    return sandbox.pluralkit_url if (sandbox := sandbox_for(discord_id)) else settings.PLURALKIT_API_URL


def _get(api_url: str, path: str, shape: type[Shape], *, missing_code: int | None = None) -> Shape | None:
    """`None` for a 404. A wrong address gives one too, which `missing_code` tells apart."""
    if not _in_flight.acquire(blocking=False):
        raise Throttled(SHORTEST_PAUSE_SECONDS)
    try:
        # Making the client takes a while, and a request that left late would count against the next second.
        client = _client()
        reserve_request(api_url)
        response = client.get(f"{api_url}/{path}")
        if response.status_code == 404 and (
            missing_code is None or Refusal.model_validate_json(response.content).code == missing_code
        ):
            return None
        if response.status_code == 429:
            raise Throttled(RateRefusal.model_validate_json(response.content).retry_after / 1000)
        return shape.model_validate_json(response.raise_for_status().content)
    except ValidationError as error:
        raise Unavailable("Its answer could not be read. Does PLURALKIT_API_URL end in /v2?") from error
    except (httpx2.HTTPError, httpx2.InvalidURL, StorageError) as error:
        raise Unavailable(repr(error)) from error
    finally:
        _in_flight.release()


def reserve_request(api_url: str = "") -> None:
    """The count is kept in Redis where there is one, since all our processes may share an address."""
    limiter, key = _limiter(settings.REDIS_URL), api_url or settings.PLURALKIT_API_URL
    if not limiter.hit(RATE, key):
        raise Throttled(limiter.get_window_stats(RATE, key).reset_time - time.time())


@cache
def _limiter(redis_url: str) -> MovingWindowRateLimiter:
    return MovingWindowRateLimiter(storage_from_string(redis_url or "memory://", wrap_exceptions=True))


@cache
def _client() -> httpx2.Client:
    contact = settings.SUPPORT_URL or settings.PUBLIC_URL or "self-hosted"
    agent = f"Tomori/{version('tomori')} (Discord bot; {contact})"
    return httpx2.Client(headers={b"User-Agent": agent.encode()}, timeout=TIMEOUT_SECONDS, trust_env=False)
