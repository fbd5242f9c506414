"""Routes for probes. `/livez`: the process answers. `/healthz` and `/readyz`: so do the database and the queue."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]


def health_middleware(get_response: Handler) -> Handler:
    """Answers before the host check and the HTTPS redirect, which a probe from inside a container would fail."""

    def middleware(request: HttpRequest) -> HttpResponse:
        route = request.path.rstrip("/")
        if route not in ("/livez", "/healthz", "/readyz"):
            return get_response(request)
        fault = None if route == "/livez" else why_not_ready()
        return JsonResponse({"status": fault or "ok"}, status=503 if fault else 200)

    return middleware


def why_not_ready() -> str | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError as error:
        logger.warning("The database is not ready: %s", error)
        return "the database does not answer, or was never migrated"
    if settings.REDIS_URL and (fault := redis_fault()):
        logger.warning("Redis does not answer: %s", fault)
        return "Redis does not answer"
    return None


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
