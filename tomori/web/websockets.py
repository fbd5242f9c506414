from typing import Any
from urllib.parse import urlsplit

from channels.middleware import BaseMiddleware
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host


class NoSuchSocket(WebsocketDenier):  # type: ignore[misc]
    """Refuses exactly as a socket of another team does."""


class SameOriginOnly(BaseMiddleware):  # type: ignore[misc]
    """Channels' own validator ignores the port, so any other site on localhost would pass it."""

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> Any:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        allowed = is_our_origin(headers.get(b"origin"), host=headers.get(b"host", ""))
        return await (self.inner if allowed else NoSuchSocket.as_asgi())(scope, receive, send)


def is_our_origin(origin: str | None, *, host: str) -> bool:
    # Browsers always send an origin. Other clients carry nobody else's cookies.
    if origin is None or origin == settings.PUBLIC_URL:
        return True
    return urlsplit(origin).netloc == host and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
