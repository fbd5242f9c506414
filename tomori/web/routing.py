"""The ASGI application: pages, the API and websockets."""

import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tomori.settings")
http_application = get_asgi_application()

# These import models, so they come after Django is set up.
from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import get_resolver, re_path  # noqa: E402

from tomori.core.offers import collect  # noqa: E402
from tomori.web.websockets import NoSuchSocket, SameOriginOnly  # noqa: E402

# Loads every view now, so that the first visitor does not wait for it.
get_resolver().url_patterns  # noqa: B018

websockets = URLRouter([*collect("routes", "websockets"), re_path("", NoSuchSocket.as_asgi())])
application = ProtocolTypeRouter(
    {"http": http_application, "websocket": SameOriginOnly(AuthMiddlewareStack(websockets))}
)
