"""Daphne, made to keep request bodies on disk. Left alone it holds each one whole in memory, whoever sent it.

Importing this installs Twisted's reactor, which only the commands that serve pages should pay for.
"""

import io
from collections.abc import Callable
from typing import IO, Any

from daphne import http_protocol
from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server

from tomori.web.routing import application

# Above the largest upload. The rest of a longer body is dropped, and its view refuses it by its own limit.
MAX_BODY_BYTES = 201 * 2**20
CHUNK_BYTES = 2**18


class SpooledRequest(http_protocol.WebRequest):  # type: ignore[misc]
    content: IO[bytes]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, parsePOSTFormSubmission=False, **kwargs)

    def handleContentChunk(self, data: bytes) -> None:
        if self.content.tell() < MAX_BODY_BYTES:
            self.content.write(data)

    def process(self) -> Any:
        # Daphne queues all of `content` at once, so it is shown an empty one. Twisted closes the real one later.
        self.body, self.content = self.content, io.BytesIO()
        try:
            return super().process()
        finally:
            self.content = self.body


class SpoolingServer(Server):  # type: ignore[misc]
    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        return super().create_application(protocol, scope | {"body": getattr(protocol, "body", None)})


async def with_spooled_body(scope: dict[str, Any], receive: Any, send: Any) -> None:
    if body := scope.pop("body"):
        body.seek(0)

    async def receive_body_first() -> Any:
        chunk = body and not body.closed and body.read(CHUNK_BYTES)
        return {"type": "http.request", "body": chunk, "more_body": True} if chunk else await receive()

    await application(scope, receive_body_first, send)


def web_server(host: str, port: int, *, ready: Callable[[], None] | None = None, **options: Any) -> Server:
    http_protocol.WebRequest = SpooledRequest
    endpoints = build_endpoint_description_strings(host=host, port=port)
    return SpoolingServer(with_spooled_body, endpoints=endpoints, ready_callable=ready, verbosity=0, **options)
