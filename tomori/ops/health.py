"""Routes for probes. `/livez`: the process answers. `/healthz` and `/readyz`: it can do its work."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from tomori.discord.queue_ages import queue_ages
from tomori.installation.models import Installation
from tomori.installation.notices import token_is_missing

logger = logging.getLogger(__name__)

WRITE_MS = 5000

Handler = Callable[[HttpRequest], HttpResponse]


def health_middleware(get_response: Handler) -> Handler:
    """Answers before the host check and the HTTPS redirect, which a probe from inside a container would fail."""

    def middleware(request: HttpRequest) -> HttpResponse:
        route = request.path.rstrip("/")
        if route not in ("/livez", "/healthz", "/readyz"):
            return get_response(request)
        if route == "/livez":
            return JsonResponse({"status": "ok"})
        fault = why_not_ready()
        return JsonResponse({"status": fault or "ok", **_queues()}, status=503 if fault else 200)

    return middleware


def _queues() -> dict[str, object]:
    """A long queue does not make the dashboard unready, so it is only shown."""
    try:
        return {"queue_age_seconds": queue_ages()._asdict()}
    except (DatabaseError, InterfaceError):
        return {}


def why_not_ready() -> str | None:
    try:
        _write_something()
        if token_is_missing():
            return "DISCORD_TOKEN is not set, so the bot is offline in its Discord servers"
    except (DatabaseError, InterfaceError) as error:
        logger.warning("The database is not ready: %s", error)
        return "the database does not answer, takes no writes, or was never migrated"
    if settings.REDIS_URL and (fault := redis_fault()):
        logger.warning("Redis does not answer: %s", fault)
        return "Redis does not answer"
    return None


def _write_something() -> None:
    """A full disk, a read-only replica and a stuck writer all still answer a read."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA busy_timeout={WRITE_MS}" if is_sqlite else f"SET lock_timeout={WRITE_MS}")
        try:
            if not Installation.objects.update(probed_at=timezone.now()):
                Installation.store(probed_at=timezone.now())
        finally:
            usual = connection.settings_dict["OPTIONS"].get("timeout", 0) * 1000
            cursor.execute(f"PRAGMA busy_timeout={usual}" if is_sqlite else "RESET lock_timeout")


def redis_fault() -> str | None:
    # Imported here, because embedded mode has no use for its 7 MB.
    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    once = Retry(NoBackoff(), 0)
    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2, retry=once) as client:
            client.ping()
    except redis.RedisError as error:
        return repr(error)
    return None
